package dev.headcount.server.command.filter;

import dev.headcount.server.command.Session;
import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import java.util.function.Supplier;

/** What both the BF and the CMS commands need. */
final class Filters {
  /** A snapshot takes a value as one array. */
  private static final long MAX_BYTES = 1L << 30;

  private Filters() {}

  /** Refuses to go on if a value that has {@code held} bytes may not have {@code more}. */
  static void requireRoom(Session session, long held, long more) {
    session.requireRoom(more);
    if (held + more > MAX_BYTES) {
      throw new ErrorReply("ERR the key would pass the limit of 1 GiB");
    }
  }

  /** The result of a library call, whose refusal becomes an error reply after this prefix. */
  static <T> T checked(String prefix, Supplier<T> call) {
    try {
      return call.get();
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new ErrorReply(prefix + e.getMessage());
    }
  }

  /** Applies a change, whose refusal by the library becomes an error reply after this prefix. */
  static void apply(String prefix, Change change, Database db, Key key) {
    checked(
        prefix,
        () -> {
          change.apply(db, key);
          return key;
        });
  }

  /** A number such as {@code 0.01} or {@code 1e-6}, or else this error. */
  static double decimal(Request args, int index, String error) {
    // The JDK would also take spaces, NaN and a type suffix.
    if (args.length(index) > 64
        || !args.text(index).matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      throw new ErrorReply(error);
    }
    return Double.parseDouble(args.text(index));
  }
}
