package dev.headcount.server.command.data;

import dev.headcount.server.command.Command;
import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.command.Session;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Commands that get and set whole strings. */
final class StringCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.read("get", 2, (s, args, reply) -> reply.bulk(bytes(s, args.key(1)))),
          Command.read("mget", -2, StringCommands::getMany).withKeys(Keys.ALL),
          Command.write("getdel", 2, StringCommands::getAndDelete),
          Command.write("getex", -2, StringCommands::getAndExpire),
          Command.grow("getset", 3, StringCommands::getAndSet),
          Command.grow("set", -3, StringCommands::set),
          setExpiring("setex", Expiry.EX),
          setExpiring("psetex", Expiry.PX),
          Command.grow("setnx", 3, StringCommands::setAllIfMissing),
          Command.grow("mset", -3, StringCommands::setMany).withKeys(Keys.PAIRS),
          Command.grow("msetnx", -3, StringCommands::setAllIfMissing).withKeys(Keys.PAIRS));

  private StringCommands() {}

  /** The key's string, or null if it is missing. */
  static byte @Nullable [] bytes(Session session, Key key) {
    StringValue string = session.find(key, StringValue.class);
    return string == null ? null : string.toBytes();
  }

  /** Sets a key, to expire at this time or {@link Database#NEVER}. */
  static void store(Session session, Key key, byte[] bytes, long expiry) {
    session.db().put(key, bytes);
    if (expiry == Database.NEVER) {
      session.db().setExpiry(key, expiry);
    } else {
      Expiry.apply(session, key, expiry);
    }
  }

  private static void getMany(Session session, Request args, Replies reply) {
    reply.array(args.count() - 1);
    for (int i = 1; i < args.count() && !reply.hasOverflowed(); i++) {
      reply.bulk(
          session.db().get(args.key(i)) instanceof StringValue found ? found.toBytes() : null);
    }
  }

  private static void getAndDelete(Session session, Request args, Replies reply) {
    reply.bulk(bytes(session, args.key(1)));
    session.db().delete(args.key(1));
  }

  private static void getAndSet(Session session, Request args, Replies reply) {
    reply.bulk(bytes(session, args.key(1)));
    store(session, args.key(1), args.bytes(2), Database.NEVER);
  }

  private static void getAndExpire(Session session, Request args, Replies reply) {
    var options = new Options(args, 2, "persist", Set.of());
    Key key = args.key(1);
    byte[] bytes = bytes(session, key);
    if (bytes != null && options.expiry != null) {
      Expiry.apply(session, key, options.expiryTime(session, args));
    } else if (bytes != null && options.hasInsteadOfExpiry) {
      ExpiryCommands.persist(session.db(), key);
    }
    reply.bulk(bytes);
  }

  private static void set(Session session, Request args, Replies reply) {
    var options = new Options(args, 3, "keepttl", Options.OF_SET);
    long expiry = options.expiryTime(session, args);
    Key key = args.key(1);
    if (options.returnsFormer) {
      reply.bulk(bytes(session, key));
    }
    boolean applies = options.conditionHolds(session, args);
    if (applies && options.hasInsteadOfExpiry) {
      session.db().put(key, args.bytes(2));
    } else if (applies) {
      store(session, key, args.bytes(2), expiry);
    }
    if (options.returnsFormer) {
      return;
    }
    if (applies) {
      reply.ok();
    } else {
      reply.nil();
    }
  }

  private static Command setExpiring(String name, Expiry spelling) {
    return Command.grow(
        name,
        4,
        (session, args, reply) -> {
          store(session, args.key(1), args.bytes(3), spelling.readPositive(session, args, 2));
          reply.ok();
        });
  }

  private static void setMany(Session session, Request args, Replies reply) {
    requirePairs(args);
    storePairs(session, args);
    reply.ok();
  }

  private static void setAllIfMissing(Session session, Request args, Replies reply) {
    requirePairs(args);
    boolean areMissing = true;
    for (int i = 1; i < args.count(); i += 2) {
      areMissing &= session.db().get(args.key(i)) == null;
    }
    if (areMissing) {
      storePairs(session, args);
    }
    reply.integer(areMissing);
  }

  private static void requirePairs(Request args) {
    if (args.count() % 2 == 0) {
      throw ErrorReply.arity(args.word(0));
    }
  }

  private static void storePairs(Session session, Request args) {
    for (int i = 1; i < args.count(); i += 2) {
      store(session, args.key(i), args.bytes(i + 1), Database.NEVER);
    }
  }

  /** The options of SET and GETEX. One may be repeated, but not contradicted. */
  private static final class Options {
    static final Set<String> OF_SET = Set.of("get", "nx", "xx", "ifeq", "ifne");

    private @Nullable Expiry expiry;
    private int expiryAt;
    private boolean hasInsteadOfExpiry;
    private boolean returnsFormer;
    private String condition = "";
    private int operandAt;

    Options(Request args, int first, String insteadOfExpiry, Set<String> others) {
      for (int i = first; i < args.count(); i++) {
        String word = args.word(i);
        Expiry named = Expiry.named(word);
        boolean hasNext = i + 1 < args.count();
        if (named != null
            && hasNext
            && !hasInsteadOfExpiry
            && (expiry == null || expiry == named)) {
          expiry = named;
          expiryAt = ++i;
        } else if (word.equals(insteadOfExpiry) && expiry == null) {
          hasInsteadOfExpiry = true;
        } else if (!others.contains(word) || (word.startsWith("if") && !hasNext)) {
          throw ErrorReply.syntax();
        } else if (word.equals("get")) {
          returnsFormer = true;
        } else if (condition.isEmpty() || condition.equals(word)) {
          condition = word;
          operandAt = word.startsWith("if") ? ++i : 0;
        } else {
          throw ErrorReply.syntax();
        }
      }
    }

    long expiryTime(Session session, Request args) {
      return expiry == null ? Database.NEVER : expiry.readPositive(session, args, expiryAt);
    }

    boolean conditionHolds(Session session, Request args) {
      // A primary sends only what took effect, perhaps on a key that this replica passed over.
      return switch (session.engine().keyspace().isRepeating() ? "" : condition) {
        case "nx" -> session.db().get(args.key(1)) == null;
        case "xx" -> session.db().get(args.key(1)) != null;
        case "ifeq" -> Arrays.equals(bytes(session, args.key(1)), args.bytes(operandAt));
        case "ifne" -> !Arrays.equals(bytes(session, args.key(1)), args.bytes(operandAt));
        default -> true;
      };
    }
  }
}
