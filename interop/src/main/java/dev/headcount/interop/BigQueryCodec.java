package dev.headcount.interop;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.SketchFormatException;
import dev.headcount.sketch.assembly.RegisterUnion;
import dev.headcount.sketch.assembly.SketchParts;
import java.util.Arrays;

/**
 * BigQuery's HLL++: the message {@code AggregatorStateProto} of ZetaSketch, in encoding 2.
 *
 * <p>Its registers are a byte each. A sparse sketch has rising entries instead, each written as its
 * distance from the one before. An entry is a hash's prefix, as long as the sparse precision. Where
 * that is too short to show the rank, the entry is a flag, the register's index, and six bits for
 * the rank after the prefix.
 */
final class BigQueryCodec implements Codec {
  static final Codec INSTANCE = new BigQueryCodec();

  // The fields of the outer message, and of the state within it.
  private static final int KIND = 1;
  private static final int VALUES = 2;
  private static final int ENCODING = 3;
  private static final int VALUE_TYPE = 4;
  private static final int STATE = 112;
  private static final int[] OUTER = {KIND, VALUES, ENCODING, VALUE_TYPE, STATE};
  private static final int ENTRIES = 2;
  private static final int PRECISION = 3;
  private static final int SPARSE_PRECISION = 4;
  private static final int REGISTERS = 5;
  private static final int SPARSE = 6;
  private static final int[] INNER = {ENTRIES, PRECISION, SPARSE_PRECISION, REGISTERS, SPARSE};

  private static final int HYPERLOGLOG = 112;
  private static final int VERSION = 2;
  private static final int ANY_TYPE = 0;
  private static final int INTEGERS_32 = 7;
  private static final int INTEGERS_64 = 8;
  private static final int STRINGS = 11;

  private static final int MAX_SPARSE_PRECISION = 25;
  private static final int RANK_BITS = 6;

  private BigQueryCodec() {}

  @Override
  public Split split() {
    return Split.TOP;
  }

  @Override
  public Settings settings(int precision) {
    return settings(precision, Math.min(precision + 5, MAX_SPARSE_PRECISION), ANY_TYPE);
  }

  /** A sparse precision of 0 means that the sketch is never sparse. */
  private static Settings settings(int precision, int sparsePrecision, int type) {
    int limit = sparsePrecision == 0 ? 0 : maxSparseBytes(precision);
    return new Settings(precision, limit, sparsePrecision, Settings.FULL_WIDTH, type);
  }

  private static int maxSparseBytes(int precision) {
    return 3 << (precision - 2);
  }

  @Override
  public Settings common(Settings one, Settings other) {
    return settings(
        Math.min(one.precision(), other.precision()),
        Math.min(one.listBits(), other.listBits()),
        commonType(one.note(), other.note()));
  }

  @Override
  public Settings holding(Settings settings, ValueType type) {
    int common = commonType(settings.note(), type == ValueType.TEXT ? STRINGS : INTEGERS_64);
    return common == settings.note()
        ? settings
        : settings(settings.precision(), settings.listBits(), common);
  }

  private static int commonType(int one, int other) {
    if (one != other && one != ANY_TYPE && other != ANY_TYPE) {
      throw new IncompatibleSketchException(
          "a BigQuery sketch of %s cannot be combined with %s: they are hashed differently, so everyone in both would count twice; count one side's values again as the other's type"
              .formatted(describe(one), describe(other)));
    }
    return one == ANY_TYPE ? other : one;
  }

  private static String describe(int type) {
    return switch (type) {
      case STRINGS -> "text";
      case INTEGERS_64 -> "64-bit integers";
      case INTEGERS_32 -> "32-bit integers";
      default -> "values of type " + type;
    };
  }

  @Override
  public long hash(byte[] bytes, int offset, int length) {
    return Fingerprint2011.hash(bytes, offset, length);
  }

  @Override
  public long hash(long integer, int width) {
    return Fingerprint2011.hash(integer, width);
  }

  @Override
  public long shorten(long hash, Settings settings) {
    int precision = settings.precision();
    int bits = Math.max(settings.listBits(), precision);
    return hashOf(entryOf(hash, precision, bits), precision, bits);
  }

  /** Every known writer starts with the kind, though the format allows any order. */
  @Override
  public boolean matches(byte[] bytes) {
    if (bytes.length >= 2 && bytes[0] == KIND << 3) {
      return bytes[1] == HYPERLOGLOG;
    }
    return holdsKind(bytes) && isMessage(bytes);
  }

  /** Spares most other systems' sketches the cost of an exception. */
  private static boolean holdsKind(byte[] bytes) {
    for (int i = 1; i < bytes.length; i++) {
      if (bytes[i] == HYPERLOGLOG && bytes[i - 1] == KIND << 3) {
        return true;
      }
    }
    return false;
  }

  private static boolean isMessage(byte[] bytes) {
    try {
      var in = new Cursor(SketchSystem.BIGQUERY, bytes, 0, bytes.length);
      return new Message(in, OUTER).number(KIND) == HYPERLOGLOG;
    } catch (SketchFormatException e) {
      return false;
    }
  }

  @Override
  public void read(Cursor in, ForeignUnion out) {
    var outer = new Message(in, OUTER);
    Cursor stateBytes = outer.bytes(STATE);
    if (stateBytes == null) {
      throw in.damaged("it ends too soon");
    } else if (outer.number(ENCODING) != VERSION) {
      throw in.unsupported("encoding " + Math.max(1, outer.number(ENCODING)));
    }
    var state = new Message(stateBytes, INNER);
    int stored = in.precision(state.number(PRECISION), 10, 24);
    long bits = state.number(SPARSE_PRECISION);
    in.check(
        bits == 0 || (bits >= stored && bits <= MAX_SPARSE_PRECISION),
        "its sparse precision is out of range");
    in.check(outer.number(VALUES) >= 0, "its number of values is negative");
    int precision = Math.min(stored, DistinctSketch.MAX_PRECISION);
    Settings settings = settings(precision, (int) bits, (int) outer.number(VALUE_TYPE));
    RegisterUnion union = out.begin(settings, outer.number(VALUES));
    Cursor registers = state.bytes(REGISTERS);
    Cursor sparse = state.bytes(SPARSE);
    if (registers != null && registers.remaining() > 0) {
      in.check(registers.remaining() == 1 << stored, "its registers do not fit its precision");
      int start = registers.skip(1 << stored);
      if (stored == precision) {
        union.addBytes(in.bytes, start);
      } else {
        union.addBytes(fold(in, start, stored, out.registers(1 << precision)), 0);
      }
    } else if (sparse != null && sparse.remaining() > 0) {
      in.check(bits != 0, "it is sparse, and has no sparse precision");
      readSparse(sparse, stored, settings, out.hashes(sparse.remaining()), union);
    }
  }

  /** Lowers registers to the highest precision that a {@link DistinctSketch} has. */
  private static byte[] fold(Cursor in, int start, int precision, byte[] folded) {
    int shift = precision - DistinctSketch.MAX_PRECISION;
    Arrays.fill(folded, (byte) 0);
    for (int index = 0; index < 1 << precision; index++) {
      int rank = in.bytes[start + index];
      in.check(rank >= 0 && rank <= Split.maxRank(precision), "a register is out of range");
      int dropped = index << -shift;
      int lowered = dropped == 0 ? rank + shift : Integer.numberOfLeadingZeros(dropped) + 1;
      folded[index >>> shift] = (byte) Math.max(folded[index >>> shift], rank == 0 ? 0 : lowered);
    }
    return folded;
  }

  private void readSparse(
      Cursor in, int stored, Settings settings, long[] entries, RegisterUnion union) {
    int bits = settings.listBits();
    int count = readEntries(in, entries);
    int prefixes = 0;
    if (stored == settings.precision() && union.startRaising()) {
      prefixes = count;
      while (prefixes > 0 && entries[prefixes - 1] >= 1L << bits) {
        prefixes--;
      }
      in.check(
          raiseToPrefixes(entries, prefixes, bits - stored, union), "an entry is out of range");
    }
    for (int i = prefixes; i < count; i++) {
      long hash = hashOf(entries[i], stored, bits);
      in.check(entryOf(hash, stored, bits) == entries[i], "an entry is out of range");
      hash = stored == settings.precision() ? hash : shorten(hash, settings);
      entries[i - prefixes] = Split.TOP.arrange(hash, settings.precision());
    }
    union.addHashes(entries, count - prefixes);
  }

  /** Distances take one byte or two at random, so there is no branch on where each ends. */
  private static int readEntries(Cursor in, long[] entries) {
    byte[] bytes = in.bytes;
    int length = in.remaining();
    int start = in.skip(length);
    long entry = 0;
    int count = 0;
    int shift = 0;
    int shifts = 0;
    for (int at = start; at < start + length; at++) {
      int next = bytes[at];
      entry += (long) (next & 0x7f) << shift;
      entries[count] = entry;
      count += ~next >>> 31;
      shift = (shift + 7) & (next >> 31);
      shifts |= shift;
    }
    in.check(shift == 0 && shifts < Integer.SIZE, "an entry is out of range");
    return count;
  }

  /** Returns whether each prefix shows its rank in its spare bits, as it must. */
  private static boolean raiseToPrefixes(
      long[] prefixes, int count, int spareBits, RegisterUnion union) {
    int ranks = 0;
    for (int i = 0; i < count; i++) {
      int prefix = (int) prefixes[i];
      int zeros = Integer.numberOfLeadingZeros(prefix << -spareBits);
      union.raise(prefix >>> spareBits, zeros + 1);
      ranks |= zeros;
    }
    return ranks < Integer.SIZE && (spareBits > 0 || count == 0);
  }

  private static long flag(int precision, int bits) {
    return 1L << Math.max(bits, precision + RANK_BITS);
  }

  private static long entryOf(long hash, int precision, int bits) {
    long prefix = hash >>> -bits;
    if ((prefix & ((1L << (bits - precision)) - 1)) != 0) {
      return prefix;
    }
    int rank = Long.numberOfLeadingZeros(hash & (-1L >>> bits)) - bits + 1;
    return flag(precision, bits) | hash >>> -precision << RANK_BITS | rank;
  }

  /** A hash that has this entry, if any has. */
  private static long hashOf(long entry, int precision, int bits) {
    long afterPrefix = Long.MIN_VALUE >>> bits;
    if (entry < flag(precision, bits)) {
      return entry << -bits | afterPrefix;
    }
    int rank = (int) entry & ((1 << RANK_BITS) - 1);
    return entry >>> RANK_BITS << -precision | afterPrefix >>> (rank - 1);
  }

  @Override
  public byte[] writeList(ForeignSketch sketch) {
    int precision = sketch.precision();
    int bits = sketch.settings().listBits();
    long flag = flag(precision, bits);
    long[] unsorted = sketch.hashes();
    Arrays.setAll(unsorted, i -> entryOf(unsorted[i], precision, bits));
    long[] entries = SketchParts.sort(unsorted, Long.numberOfTrailingZeros(flag) + 1);
    int count =
        Entries.keepLast(entries, entry -> entry < flag ? entry : entry & (-1L << RANK_BITS));
    var distances = new Message.Writer();
    for (int i = 0; i < count; i++) {
      distances.varint(entries[i] - (i == 0 ? 0 : entries[i - 1]));
    }
    byte[] sparse = distances.toBytes();
    if (sparse.length > maxSparseBytes(precision)) {
      return writeRegisters(sketch);
    }
    Message.Writer state = state(sketch, count);
    return write(sketch, bits == 0 ? state : state.bytes(SPARSE, sparse));
  }

  @Override
  public byte[] writeRegisters(ForeignSketch sketch) {
    return write(sketch, state(sketch, 0).bytes(REGISTERS, sketch.registers()));
  }

  private static Message.Writer state(ForeignSketch sketch, int entries) {
    return new Message.Writer()
        .optional(ENTRIES, entries)
        .number(PRECISION, sketch.precision())
        .optional(SPARSE_PRECISION, sketch.settings().listBits());
  }

  private static byte[] write(ForeignSketch sketch, Message.Writer state) {
    return new Message.Writer()
        .number(KIND, HYPERLOGLOG)
        .number(VALUES, sketch.values())
        .number(ENCODING, VERSION)
        .optional(VALUE_TYPE, sketch.settings().note())
        .bytes(STATE, state.toBytes())
        .toBytes();
  }
}
