package dev.headcount.server.command.data;

import dev.headcount.server.command.Command;
import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.command.Command.Kind;
import dev.headcount.server.command.Refusals;
import dev.headcount.server.command.Session;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Glob;
import dev.headcount.server.keyspace.KeyChanges;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Commands on keys of any type. */
final class KeyCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.write("del", -2, KeyCommands::delete).withKeys(Keys.ALL),
          Command.write("unlink", -2, KeyCommands::delete).withKeys(Keys.ALL),
          Command.read("exists", -2, KeyCommands::exists).withKeys(Keys.ALL),
          Command.read("touch", -2, KeyCommands::exists).withKeys(Keys.ALL),
          Command.read("type", 2, KeyCommands::type),
          Command.read("object", -2, KeyCommands::describe).withKeys(new Keys(2, 2, 1)),
          Command.write("rename", 3, KeyCommands::rename).withKeys(Keys.TWO),
          Command.write("renamenx", 3, KeyCommands::renameIfFree).withKeys(Keys.TWO),
          Command.write("move", 3, KeyCommands::move),
          Command.grow("copy", -3, KeyCommands::copy).withKeys(Keys.TWO),
          Command.of(Kind.WRITE, "swapdb", 3, KeyCommands::swap),
          Command.of(Kind.READ, "keys", 2, KeyCommands::keys),
          Command.of(
              Kind.READ, "randomkey", 1, (s, args, reply) -> reply.bulk(s.db().randomName())),
          Command.of(Kind.READ, "scan", -2, KeyCommands::scan),
          Command.of(Kind.READ, "dbsize", 1, (s, args, reply) -> reply.integer(s.db().size())),
          Command.of(
              Kind.WRITE, "flushdb", -1, (s, args, reply) -> flush(List.of(s.db()), args, reply)),
          Command.of(
              Kind.WRITE,
              "flushall",
              -1,
              (s, args, reply) -> flush(s.engine().keyspace().databases(), args, reply)));

  private KeyCommands() {}

  private static void delete(Session session, Request args, Replies reply) {
    reply.integer(countKeys(args, session.db()::delete));
  }

  private static void exists(Session session, Request args, Replies reply) {
    reply.integer(countKeys(args, key -> session.db().get(key) != null));
  }

  private static int countKeys(Request args, Predicate<Key> counts) {
    int count = 0;
    for (int i = 1; i < args.count(); i++) {
      count += counts.test(args.key(i)) ? 1 : 0;
    }
    return count;
  }

  private static void type(Session session, Request args, Replies reply) {
    Value value = session.db().get(args.key(1));
    reply.status(value == null ? "none" : value.type().name());
  }

  private static void describe(Session session, Request args, Replies reply) {
    if (args.is(1, "idletime") || args.is(1, "freq")) {
      throw Refusals.lacking("OBJECT IDLETIME and FREQ, since it never evicts keys");
    }
    if (!args.is(1, "encoding") && !args.is(1, "refcount")) {
      throw Refusals.unknownSubcommand(args);
    }
    Refusals.requireCount(args, 3, 3);
    Value value = session.db().get(args.key(2));
    if (value == null) {
      reply.nil();
    } else if (args.is(1, "encoding")) {
      reply.bulk(value.encoding());
    } else {
      reply.integer(1);
    }
  }

  private static void rename(Session session, Request args, Replies reply) {
    Database db = session.db();
    requireKey(db, args.key(1));
    if (!args.key(1).equals(args.key(2))) {
      transfer(KeyChanges.Transfer.MOVE, db, args.key(1), db, args.key(2));
    }
    reply.ok();
  }

  private static void renameIfFree(Session session, Request args, Replies reply) {
    Database db = session.db();
    requireKey(db, args.key(1));
    reply.integer(moveIfFree(db, args.key(1), db, args.key(2)));
  }

  private static void move(Session session, Request args, Replies reply) {
    Database target = session.database(args.integer(2));
    Key key = args.key(1);
    requireDistinct(session.db(), key, target, key);
    reply.integer(session.db().get(key) != null && moveIfFree(session.db(), key, target, key));
  }

  private static boolean moveIfFree(Database db, Key key, Database target, Key name) {
    boolean isFree = target.get(name) == null;
    if (isFree) {
      transfer(KeyChanges.Transfer.MOVE, db, key, target, name);
    }
    return isFree;
  }

  private static void copy(Session session, Request args, Replies reply) {
    Database target = session.db();
    boolean replaces = false;
    for (int i = 3; i < args.count(); i++) {
      if (args.word(i).equals("replace")) {
        replaces = true;
      } else if (args.word(i).equals("db") && i + 1 < args.count()) {
        target = session.database(args.integer(++i));
      } else {
        throw ErrorReply.syntax();
      }
    }
    Key key = args.key(1);
    Key name = args.key(2);
    requireDistinct(session.db(), key, target, name);
    Value value = session.db().get(key);
    if (value == null || (target.get(name) != null && !replaces)) {
      reply.integer(0);
    } else {
      session.requireRoom(value.memoryBytes());
      transfer(KeyChanges.Transfer.COPY, session.db(), key, target, name);
      reply.integer(1);
    }
  }

  private static void transfer(int code, Database db, Key key, Database target, Key name) {
    new KeyChanges.Transfer(code, target.index(), name.toBytes()).apply(db, key);
  }

  private static void swap(Session session, Request args, Replies reply) {
    long first = args.integer(1, "ERR invalid first DB index");
    long second = args.integer(2, "ERR invalid second DB index");
    Database db = session.database(first);
    int other = session.database(second).index();
    if (other != db.index()) {
      new KeyChanges.Swap(other).apply(db, KeyChanges.NO_KEY);
    }
    reply.ok();
  }

  private static void requireKey(Database db, Key key) {
    if (db.get(key) == null) {
      throw new ErrorReply("ERR no such key");
    }
  }

  private static void requireDistinct(Database db, Key key, Database target, Key name) {
    if (db.index() == target.index() && key.equals(name)) {
      throw new ErrorReply("ERR source and destination objects are the same");
    }
  }

  private static void keys(Session session, Request args, Replies reply) {
    List<byte[]> names = new ArrayList<>();
    collect(session.db(), 0, new ScanOptions(new Glob(args.bytes(1)), null, Long.MAX_VALUE), names);
    reply.array(names.size());
    names.forEach(reply::bulk);
  }

  private static void scan(Session session, Request args, Replies reply) {
    long cursor = ScanOptions.cursor(args, 1);
    List<byte[]> names = new ArrayList<>();
    long next = collect(session.db(), cursor, ScanOptions.of(args, 2, true), names);
    ScanOptions.reply(next, names, reply);
  }

  private static long collect(Database db, long cursor, ScanOptions options, List<byte[]> names) {
    String type = options.type();
    return db.scan(
        cursor,
        options.count(),
        (name, value) -> {
          if (options.matches(name)
              && (type == null || type.equalsIgnoreCase(value.type().name()))) {
            names.add(name);
          }
        });
  }

  private static void flush(List<Database> databases, Request args, Replies reply) {
    Refusals.requireFlushMode(args, 1);
    databases.forEach(Database::clear);
    reply.ok();
  }
}
