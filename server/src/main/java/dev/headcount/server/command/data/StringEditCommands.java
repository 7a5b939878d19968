package dev.headcount.server.command.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.server.change.WriteRange;
import dev.headcount.server.command.Command;
import dev.headcount.server.command.Session;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.protocol.RequestParser;
import dev.headcount.server.value.Key;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Commands on part of a string, and on strings that are numbers. */
final class StringEditCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.read("strlen", 2, (s, args, reply) -> reply.integer(length(s, args.key(1)))),
          Command.read("getrange", 4, StringEditCommands::getRange),
          Command.read("substr", 4, StringEditCommands::getRange),
          Command.grow("setrange", 4, StringEditCommands::setRange),
          Command.grow("append", 3, StringEditCommands::append),
          Command.grow("incr", 2, (s, args, reply) -> reply.integer(add(s, args.key(1), 1))),
          Command.grow("decr", 2, (s, args, reply) -> reply.integer(add(s, args.key(1), -1))),
          Command.grow(
              "incrby", 3, (s, args, reply) -> reply.integer(add(s, args.key(1), args.integer(2)))),
          Command.grow("decrby", 3, StringEditCommands::subtract),
          Command.grow("incrbyfloat", 3, StringEditCommands::addDecimal));

  /** What Redis's long double holds: the places it prints, and its largest power of ten. */
  private static final int DECIMAL_PLACES = 17;

  private static final int MAX_DIGITS = 4932;

  private StringEditCommands() {}

  private static int length(Session session, Key key) {
    StringValue string = session.find(key, StringValue.class);
    return string == null ? 0 : string.length();
  }

  private static void getRange(Session session, Request args, Replies reply) {
    long start = args.integer(2);
    long end = args.integer(3);
    StringValue string = session.find(args.key(1), StringValue.class);
    int length = string == null ? 0 : string.length();
    long first = Math.max(0, start < 0 ? length + start : start);
    long last = Math.min(length - 1, Math.max(0, end < 0 ? length + end : end));
    if (string == null || first > last || (start < 0 && end < start)) {
      reply.bulk("");
    } else {
      reply.bulk(string.range((int) first, (int) last + 1));
    }
  }

  private static void setRange(Session session, Request args, Replies reply) {
    long position = args.integer(2);
    if (position < 0) {
      throw new ErrorReply("ERR offset is out of range");
    }
    if (args.length(3) > 0) {
      write(session, args.key(1), position, args.bytes(3));
    }
    reply.integer(length(session, args.key(1)));
  }

  private static void append(Session session, Request args, Replies reply) {
    write(session, args.key(1), length(session, args.key(1)), args.bytes(2));
    reply.integer(length(session, args.key(1)));
  }

  private static void write(Session session, Key key, long position, byte[] bytes) {
    write(session, key, session.find(key, StringValue.class), position, bytes);
  }

  /** Writes within the string that the key holds, which is null if it is missing. */
  static void write(
      Session session, Key key, @Nullable StringValue string, long position, byte[] bytes) {
    if (position > RequestParser.MAX_BULK_BYTES - bytes.length) {
      throw new ErrorReply("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    session.requireRoom(position + bytes.length - (string == null ? 0 : string.length()));
    if (string != null && string.mayCacheCount()) {
      // The edit builds on a cached count that the log has not seen.
      session.db().put(key, string.toBytes());
    }
    new WriteRange((int) position, bytes).apply(session.db(), key);
  }

  private static void subtract(Session session, Request args, Replies reply) {
    long amount = args.integer(2);
    if (amount == Long.MIN_VALUE) {
      throw new ErrorReply("ERR decrement would overflow");
    }
    reply.integer(add(session, args.key(1), -amount));
  }

  private static long add(Session session, Key key, long amount) {
    long number = Request.parseInteger(numberText(session, key), Request.NOT_AN_INTEGER);
    try {
      long sum = Math.addExact(number, amount);
      session.db().put(key, Long.toString(sum).getBytes(ISO_8859_1));
      return sum;
    } catch (ArithmeticException e) {
      throw new ErrorReply("ERR increment or decrement would overflow");
    }
  }

  private static void addDecimal(Session session, Request args, Replies reply) {
    Key key = args.key(1);
    BigDecimal sum = parseDecimal(numberText(session, key)).add(parseDecimal(args.text(2)));
    String text =
        sum.setScale(DECIMAL_PLACES, RoundingMode.HALF_EVEN).stripTrailingZeros().toPlainString();
    session.db().put(key, text.getBytes(ISO_8859_1));
    reply.bulk(text);
  }

  /** As much of the key's string as a number can fill, and a little more; 0 if it is missing. */
  private static String numberText(Session session, Key key) {
    StringValue string = session.find(key, StringValue.class);
    return string == null
        ? "0"
        : new String(string.range(0, Math.min(string.length(), MAX_DIGITS + 1)), ISO_8859_1);
  }

  private static BigDecimal parseDecimal(String text) {
    var invalid = new ErrorReply("ERR value is not a valid float");
    try {
      BigDecimal number = text.length() <= MAX_DIGITS ? new BigDecimal(text) : null;
      if (number == null || Math.abs((long) number.precision() - number.scale()) > MAX_DIGITS) {
        throw invalid;
      }
      return number;
    } catch (NumberFormatException e) {
      throw invalid;
    }
  }
}
