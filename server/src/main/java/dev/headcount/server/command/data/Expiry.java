package dev.headcount.server.command.data;

import dev.headcount.server.command.Session;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import org.jspecify.annotations.Nullable;

/** The four ways that a command spells an expiry time. */
enum Expiry {
  EX(1000, true),
  PX(1, true),
  EXAT(1000, false),
  PXAT(1, false);

  private final int unitMillis;
  private final boolean isRelative;

  Expiry(int unitMillis, boolean isRelative) {
    this.unitMillis = unitMillis;
    this.isRelative = isRelative;
  }

  /** The way that this option names, or null. */
  static @Nullable Expiry named(String word) {
    return switch (word) {
      case "ex" -> EX;
      case "px" -> PX;
      case "exat" -> EXAT;
      case "pxat" -> PXAT;
      default -> null;
    };
  }

  /** Gives an existing key this expiry time, or deletes it if that has come. */
  static void apply(Session session, Key key, long time) {
    // A replica keeps the key until its primary deletes it, since their clocks may differ.
    if (time <= (session.engine().keyspace().isRepeating() ? 0 : session.now())) {
      session.db().delete(key);
    } else {
      session.db().setExpiry(key, time);
    }
  }

  /** An argument as milliseconds since 1970. */
  long read(Session session, Request args, int index) {
    try {
      long millis = Math.multiplyExact(args.integer(index), unitMillis);
      return Math.addExact(millis, isRelative ? session.now() : 0);
    } catch (ArithmeticException e) {
      throw invalid(args);
    }
  }

  /** Like {@link #read}, for the commands that refuse an amount of 0 or less. */
  long readPositive(Session session, Request args, int index) {
    if (args.integer(index) <= 0) {
      throw invalid(args);
    }
    return read(session, args, index);
  }

  /** A time that has not passed, spelt this way and rounded to the nearest unit. */
  long show(Session session, long time) {
    long millis = time - (isRelative ? session.now() : 0);
    return Long.divideUnsigned(millis + unitMillis / 2, unitMillis);
  }

  private static ErrorReply invalid(Request args) {
    return new ErrorReply("ERR invalid expire time in '" + args.word(0) + "' command");
  }
}
