package dev.headcount.server.command.filter;

import dev.headcount.server.change.BloomChanges;
import dev.headcount.server.command.Command;
import dev.headcount.server.command.Session;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Bloom;
import dev.headcount.server.value.Key;
import dev.headcount.sketch.BloomFilter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The BF commands that make, fill and ask a filter. */
final class BloomCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.grow("bf.reserve", -4, BloomCommands::reserve),
          Command.grow("bf.add", 3, BloomCommands::add),
          Command.grow("bf.madd", -3, BloomCommands::addMany),
          Command.grow("bf.insert", -4, BloomCommands::insert),
          Command.read("bf.exists", 3, BloomCommands::exists),
          Command.read("bf.mexists", -3, BloomCommands::existMany),
          Command.read("bf.card", 2, BloomCommands::count),
          Command.read("bf.info", -2, BloomCommands::info));

  /** What {@code BF.INFO} tells; a constant's name is the argument that asks for it alone. */
  private enum Field {
    CAPACITY("Capacity"),
    SIZE("Size"),
    FILTERS("Number of filters"),
    ITEMS("Number of items inserted"),
    EXPANSION("Expansion rate");

    private final String label;

    Field(String label) {
      this.label = label;
    }

    static Field named(String word) {
      for (Field field : values()) {
        if (field.name().toLowerCase(Locale.ROOT).equals(word)) {
          return field;
        }
      }
      throw new ErrorReply("ERR Invalid information value");
    }

    void reply(BloomFilter filter, Replies reply) {
      if (this == EXPANSION && filter.expansion() == BloomFilter.FIXED) {
        reply.nil();
        return;
      }
      reply.integer(
          switch (this) {
            case CAPACITY -> filter.capacity();
            case SIZE -> filter.memoryBytes();
            case FILTERS -> filter.layerCount();
            case ITEMS -> filter.count();
            case EXPANSION -> filter.expansion();
          });
    }
  }

  private BloomCommands() {}

  static @Nullable BloomFilter find(Session session, Key key) {
    Bloom value = session.find(key, Bloom.class);
    return value == null ? null : value.filter();
  }

  static BloomFilter require(Session session, Key key) {
    BloomFilter filter = find(session, key);
    if (filter == null) {
      throw new ErrorReply("ERR not found");
    }
    return filter;
  }

  private static void reserve(Session session, Request args, Replies reply) {
    BloomSettings settings = BloomSettings.ofReserve(args);
    Key key = args.key(1);
    if (find(session, key) != null) {
      throw new ErrorReply("ERR item exists");
    }
    findOrCreate(session, key, settings);
    reply.ok();
  }

  private static void add(Session session, Request args, Replies reply) {
    Key key = args.key(1);
    addItems(session, key, findOrCreate(session, key, BloomSettings.DEFAULTS), args, 2, reply);
  }

  private static void addMany(Session session, Request args, Replies reply) {
    reply.array(args.count() - 2);
    add(session, args, reply);
  }

  private static void insert(Session session, Request args, Replies reply) {
    BloomSettings.Insert insert = BloomSettings.ofInsert(args);
    Key key = args.key(1);
    BloomFilter filter =
        insert.mayCreate() ? findOrCreate(session, key, insert.settings()) : require(session, key);
    reply.array(args.count() - insert.firstItem());
    addItems(session, key, filter, args, insert.firstItem(), reply);
  }

  private static BloomFilter findOrCreate(Session session, Key key, BloomSettings settings) {
    BloomFilter filter = find(session, key);
    if (filter != null) {
      return filter;
    }
    Filters.requireRoom(session, 0, settings.memoryBytes());
    settings.create().apply(session.db(), key);
    return require(session, key);
  }

  /** Replies for each item. One that finds no room gets an error, and the others still count. */
  private static void addItems(
      Session session, Key key, BloomFilter filter, Request args, int first, Replies reply) {
    for (int next = first; next < args.count(); ) {
      // As many as are sure to fit, or else the one that may make the filter grow.
      long[] hashes = new long[(int) Math.max(1, Math.min(args.count() - next, filter.room()))];
      for (int i = 0; i < hashes.length; i++) {
        hashes[i] = args.hash(next++);
      }
      try {
        if (filter.isFull() && !filter.mightContainHash(hashes[0])) {
          requireGrowth(session, filter);
        }
        var change = new BloomChanges.Add(hashes);
        change.apply(session.db(), key);
        for (int i = 0; i < hashes.length; i++) {
          reply.bool(change.wasNew(i));
        }
      } catch (ErrorReply noRoom) {
        reply.error(noRoom.text());
      }
    }
  }

  private static void requireGrowth(Session session, BloomFilter filter) {
    long growth = filter.growthBytes();
    if (growth == 0) {
      throw new ErrorReply(
          filter.expansion() == BloomFilter.FIXED
              ? "ERR non scaling filter is full"
              : "ERR filter is full and can grow no further");
    }
    Filters.requireRoom(session, filter.memoryBytes(), growth);
  }

  /** As in RedisBloom, a key of another type holds no item. */
  private static void exists(Session session, Request args, Replies reply) {
    BloomFilter filter =
        session.db().get(args.key(1)) instanceof Bloom bloom ? bloom.filter() : null;
    for (int i = 2; i < args.count(); i++) {
      reply.bool(filter != null && filter.mightContainHash(args.hash(i)));
    }
  }

  private static void existMany(Session session, Request args, Replies reply) {
    reply.array(args.count() - 2);
    exists(session, args, reply);
  }

  private static void count(Session session, Request args, Replies reply) {
    BloomFilter filter = find(session, args.key(1));
    reply.integer(filter == null ? 0 : filter.count());
  }

  private static void info(Session session, Request args, Replies reply) {
    if (args.count() > 3) {
      throw ErrorReply.arity("bf.info");
    }
    BloomFilter filter = require(session, args.key(1));
    List<Field> fields =
        args.count() == 2 ? List.of(Field.values()) : List.of(Field.named(args.word(2)));
    if (args.count() == 3 && reply.protocol() == 2) {
      reply.array(1);
      fields.get(0).reply(filter, reply);
      return;
    }
    reply.map(fields.size());
    for (Field field : fields) {
      reply.status(field.label);
      field.reply(filter, reply);
    }
  }
}
