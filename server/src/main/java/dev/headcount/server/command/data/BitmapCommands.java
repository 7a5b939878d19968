package dev.headcount.server.command.data;

import dev.headcount.server.bitmap.BitOperation;
import dev.headcount.server.bitmap.Bits;
import dev.headcount.server.change.CombineBits;
import dev.headcount.server.change.Sources;
import dev.headcount.server.command.Command;
import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.command.Session;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.protocol.RequestParser;
import dev.headcount.server.value.Key;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commands on the bits of strings. */
final class BitmapCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.grow("setbit", 4, BitmapCommands::set),
          Command.read("getbit", 3, BitmapCommands::get),
          Command.read("bitcount", -2, BitmapCommands::count),
          Command.read("bitpos", -3, BitmapCommands::find),
          Command.grow("bitop", -4, BitmapCommands::combine).withKeys(new Keys(2, -1, 1)));

  private static final List<Map.Entry<String, BitOperation>> OPERATORS =
      Stream.of(BitOperation.values())
          .map(each -> Map.entry(each.name().toLowerCase(Locale.ROOT), each))
          .toList();

  private static final String BAD_OFFSET = "ERR bit offset is not an integer or out of range";
  private static final String BAD_BIT = "ERR bit is not an integer or out of range";

  private BitmapCommands() {}

  /** The bits from the first to the last. */
  private record Range(long first, long last) {
    /** Takes Redis's start and end, in units of this many bits; -1 is the string's last unit. */
    static Range of(long start, long end, int unit, int length) {
      long units = 8L * length / unit;
      long first = Math.min(units, Math.max(0, start < 0 ? units + start : start));
      long last = Math.min(units - 1, Math.max(0, end < 0 ? units + end : end));
      return new Range(first * unit, (last + 1) * unit - 1);
    }

    boolean isEmpty() {
      return first > last;
    }
  }

  private static void set(Session session, Request args, Replies reply) {
    long bit = offset(args);
    long wanted = args.integer(3, BAD_BIT);
    if (wanted != 0 && wanted != 1) {
      throw new ErrorReply(BAD_BIT);
    }
    Key key = args.key(1);
    StringValue string = session.find(key, StringValue.class);
    int former = byteOf(string, bit);
    int next = wanted == 1 ? former | Bits.mask(bit) : former & ~Bits.mask(bit);
    if (next != former || string == null || bit / 8 >= string.length()) {
      StringEditCommands.write(session, key, string, bit / 8, new byte[] {(byte) next});
    }
    reply.integer((former & Bits.mask(bit)) != 0);
  }

  private static void get(Session session, Request args, Replies reply) {
    long bit = offset(args);
    reply.integer(
        (byteOf(session.find(args.key(1), StringValue.class), bit) & Bits.mask(bit)) != 0);
  }

  private static void count(Session session, Request args, Replies reply) {
    if (args.count() == 3 || args.count() > 5) {
      throw ErrorReply.syntax();
    }
    long start = args.count() > 2 ? args.integer(2) : 0;
    long end = args.count() > 2 ? args.integer(3) : -1;
    int unit = unit(args, 4);
    StringValue string = CombineBits.stringOf(session.db().get(args.key(1)));
    Range range = Range.of(start, end, unit, string.length());
    if (range.isEmpty() || (start < 0 && end < start)) {
      reply.integer(0);
    } else {
      reply.integer(
          string.countBits((int) (range.first / 8), (int) (range.last / 8) + 1)
              - Bits.countAround(string.view(), range.first, range.last));
    }
  }

  private static void find(Session session, Request args, Replies reply) {
    long wanted = args.integer(2);
    if (wanted != 0 && wanted != 1) {
      throw new ErrorReply("ERR The bit argument must be 1 or 0.");
    }
    if (args.count() > 6) {
      throw ErrorReply.syntax();
    }
    long start = args.count() > 3 ? args.integer(3) : 0;
    int unit = unit(args, 5);
    boolean hasEnd = args.count() > 4;
    long end = hasEnd ? args.integer(4) : -1;
    StringValue string = session.find(args.key(1), StringValue.class);
    if (string == null) {
      reply.integer(-wanted);
      return;
    }
    Range range = Range.of(start, end, unit, string.length());
    if (range.isEmpty()) {
      reply.integer(-1);
      return;
    }
    long bit = Bits.find(string.view(), wanted == 1, range.first, range.last);
    // With no end, the string goes on in zeros.
    reply.integer(bit < 0 && wanted == 0 && !hasEnd ? range.last + 1 : bit);
  }

  private static void combine(Session session, Request args, Replies reply) {
    BitOperation operation = operation(args);
    if (operation == BitOperation.NOT && args.count() > 4) {
      throw new ErrorReply("ERR BITOP NOT must be called with a single source key.");
    }
    if (operation.singlesOutFirst() && args.count() < 5) {
      throw new ErrorReply(
          "ERR BITOP " + operation + " must be called with at least two source keys.");
    }
    var change = new CombineBits(operation, Sources.of(args, 3, args.count()));
    change.apply(session.db(), args.key(2));
    session.requireRoom(0);
    reply.integer(change.length());
  }

  private static BitOperation operation(Request args) {
    for (var operator : OPERATORS) {
      if (args.is(1, operator.getKey())) {
        return operator.getValue();
      }
    }
    throw ErrorReply.syntax();
  }

  private static long offset(Request args) {
    long bit = args.integer(2, BAD_OFFSET);
    if (bit < 0 || bit / 8 >= RequestParser.MAX_BULK_BYTES) {
      throw new ErrorReply(BAD_OFFSET);
    }
    return bit;
  }

  /** How many bits the optional argument at this index counts as one. */
  private static int unit(Request args, int index) {
    if (index >= args.count() || args.is(index, "byte")) {
      return Byte.SIZE;
    }
    if (args.is(index, "bit")) {
      return 1;
    }
    throw ErrorReply.syntax();
  }

  /** The byte that has this bit, which is 0 past the string's end. */
  private static int byteOf(@Nullable StringValue string, long bit) {
    return string == null || bit / 8 >= string.length() ? 0 : string.view()[(int) (bit / 8)];
  }
}
