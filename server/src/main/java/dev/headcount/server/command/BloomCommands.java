package dev.headcount.server.command;

import dev.headcount.server.command.Filters.Bloom;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Key;
import dev.headcount.server.keyspace.Operation;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.sketch.BloomFilter;
import java.nio.ByteBuffer;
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

  /** The {@link BloomSettings}, which are far smaller than the empty filter. */
  private static final Operation CREATE =
      new Operation(33, (db, key, logged) -> create(db, key, BloomSettings.fromBytes(logged)));

  /** The hash of each item that was new; eight bytes each. */
  private static final Operation ADD = new Operation(34, BloomCommands::replayAdd);

  static final List<Operation> OPERATIONS = List.of(Bloom.TYPE.put(), CREATE, ADD);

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
    return create(session.db(), key, settings);
  }

  private static BloomFilter create(Database db, Key key, BloomSettings settings) {
    BloomFilter filter = settings.create();
    db.beginEdit(key);
    db.replace(key, new Bloom(filter));
    db.endEdit(key, CREATE, settings.toBytes());
    db.countWork(filter.memoryBytes());
    return filter;
  }

  /** Replies for each item. One that finds no room gets an error, and the others still count. */
  private static void addItems(
      Session session, Key key, BloomFilter filter, Request args, int first, Replies reply) {
    Database db = session.db();
    db.beginEdit(key);
    long counted = filter.memoryBytes();
    var added = ByteBuffer.allocate((args.count() - first) * Long.BYTES);
    for (int i = first; i < args.count(); i++) {
      long hash = args.hash(i);
      try {
        boolean isNew =
            filter.isFull() ? grow(session, filter, counted, hash) : filter.addHash(hash);
        if (isNew) {
          added.putLong(hash);
        }
        reply.bool(isNew);
      } catch (ErrorReply noRoom) {
        reply.error(noRoom.text());
      }
    }
    if (added.position() > 0) {
      db.endEdit(key, ADD, added.array(), added.position());
    }
  }

  /** Adds to a full filter, of whose memory the keyspace has so far counted {@code counted}. */
  private static boolean grow(Session session, BloomFilter filter, long counted, long hash) {
    if (filter.mightContainHash(hash)) {
      return false;
    }
    long growth = filter.growthBytes();
    if (growth == 0) {
      throw new ErrorReply(
          filter.expansion() == BloomFilter.FIXED
              ? "ERR non scaling filter is full"
              : "ERR filter is full and can grow no further");
    }
    Filters.requireRoom(session, counted, filter.memoryBytes() - counted + growth);
    return filter.addHash(hash);
  }

  private static void replayAdd(Database db, Key key, byte[] logged) {
    BloomFilter filter = Filters.existing(db, key, Bloom.class).filter();
    db.beginEdit(key);
    for (var hashes = ByteBuffer.wrap(logged); hashes.hasRemaining(); ) {
      filter.addHash(hashes.getLong());
    }
    db.endEdit(key, ADD, logged);
  }

  private static void exists(Session session, Request args, Replies reply) {
    BloomFilter filter = find(session, args.key(1));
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
