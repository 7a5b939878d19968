package dev.headcount.server.command.data;

import dev.headcount.server.command.Command;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The EXPIRE and TTL families. */
final class ExpiryCommands {
  static final List<Command> COMMANDS =
      List.of(
          expire("expire", Expiry.EX),
          expire("pexpire", Expiry.PX),
          expire("expireat", Expiry.EXAT),
          expire("pexpireat", Expiry.PXAT),
          show("ttl", Expiry.EX),
          show("pttl", Expiry.PX),
          show("expiretime", Expiry.EXAT),
          show("pexpiretime", Expiry.PXAT),
          Command.write(
              "persist", 2, (s, args, reply) -> reply.integer(persist(s.db(), args.key(1)))));

  private static final List<String> CONDITIONS = List.of("nx", "xx", "gt", "lt");

  private ExpiryCommands() {}

  /** Takes a key's expiry time away, and returns whether it had one. */
  static boolean persist(Database db, Key key) {
    boolean expires = db.expiry(key) != Database.NEVER;
    if (expires) {
      db.setExpiry(key, Database.NEVER);
    }
    return expires;
  }

  private static Command expire(String name, Expiry spelling) {
    return Command.write(
        name,
        -3,
        (session, args, reply) -> {
          Set<String> conditions = conditions(args);
          long time = spelling.read(session, args, 2);
          Key key = args.key(1);
          boolean applies =
              session.db().get(key) != null && allHold(conditions, session.db().expiry(key), time);
          if (applies) {
            Expiry.apply(session, key, time);
          }
          reply.integer(applies);
        });
  }

  private static Set<String> conditions(Request args) {
    Set<String> conditions = new HashSet<>();
    for (int i = 3; i < args.count(); i++) {
      if (!CONDITIONS.contains(args.word(i))) {
        throw new ErrorReply("ERR Unsupported option " + args.excerpt(i));
      }
      conditions.add(args.word(i));
    }
    if (conditions.contains("nx") && conditions.size() > 1) {
      throw new ErrorReply("ERR NX and XX, GT or LT options at the same time are not compatible");
    }
    if (conditions.contains("gt") && conditions.contains("lt")) {
      throw new ErrorReply("ERR GT and LT options at the same time are not compatible");
    }
    return conditions;
  }

  private static boolean allHold(Set<String> conditions, long current, long time) {
    boolean expires = current != Database.NEVER;
    return conditions.isEmpty()
        || conditions.stream()
            .allMatch(
                condition ->
                    switch (condition) {
                      case "nx" -> !expires;
                      case "xx" -> expires;
                      case "gt" -> expires && time > current;
                      default -> !expires || time < current;
                    });
  }

  private static Command show(String name, Expiry spelling) {
    return Command.read(
        name,
        2,
        (session, args, reply) -> {
          Key key = args.key(1);
          long time = session.db().expiry(key);
          if (session.db().get(key) == null) {
            reply.integer(-2);
          } else {
            reply.integer(time == Database.NEVER ? -1 : spelling.show(session, time));
          }
        });
  }
}
