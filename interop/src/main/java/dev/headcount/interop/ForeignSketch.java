package dev.headcount.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.Estimate;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.Overlap;
import dev.headcount.sketch.SketchFormatException;
import dev.headcount.sketch.assembly.SketchParts;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * A HyperLogLog sketch with another system's hash and bytes.
 *
 * <pre>{@code
 * var stored = ForeignSketch.fromBytes(bytesFromPostgres);
 * stored.add(42, ValueType.BIGINT);
 * Estimate users = stored.estimate();
 * byte[] forPostgres = stored.toBytes();
 * }</pre>
 *
 * <p>It is no {@link DistinctSketch}, and cannot be turned into one: a sketch keeps too little of a
 * value to hash it again. For the same reason it merges only with sketches of its own system. It is
 * not thread-safe, but any number of threads may read one that none changes.
 */
public final class ForeignSketch implements Serializable {
  private static final long serialVersionUID = 1;

  /** A list is compared at its own precision only where few of its hashes share a prefix. */
  private static final int SPARE_LIST_BITS = 4;

  private final SketchSystem system;
  private final Codec codec;
  private Settings settings;

  /** Holds arranged hashes. While it is exact, they are shortened as the system lists them. */
  private HyperLogLog sketch;

  /** How many values were added, repeats included. Only BigQuery's bytes keep this. */
  private long values;

  ForeignSketch(SketchSystem system, Settings settings, HyperLogLog sketch, long values) {
    this.system = system;
    this.settings = settings;
    this.sketch = sketch;
    this.values = values;
    codec = system.codec();
  }

  /** An empty sketch with the system's default settings. */
  public static ForeignSketch create(SketchSystem system) {
    return create(system, system.defaultPrecision());
  }

  /**
   * An empty sketch of {@code 2^precision} registers.
   *
   * @throws IllegalArgumentException if the system has no such precision
   */
  public static ForeignSketch create(SketchSystem system, int precision) {
    system.checkPrecision(precision);
    Settings settings = system.codec().settings(precision);
    return new ForeignSketch(system, settings, blank(settings), 0);
  }

  /**
   * Reads a sketch of whichever system wrote it.
   *
   * @throws SketchFormatException if the bytes are damaged, or fit no system or several
   */
  public static ForeignSketch fromBytes(byte[] bytes) {
    List<SketchSystem> systems = SketchSystem.recognise(bytes);
    if (systems.isEmpty()) {
      throw new SketchFormatException(
          "not a sketch of DataSketches, postgresql-hll, Trino or BigQuery");
    } else if (systems.size() > 1) {
      throw new SketchFormatException(
          "these bytes are a sketch of both %s and %s; say which system wrote them"
              .formatted(systems.get(0).title(), systems.get(1).title()));
    }
    return fromBytes(systems.get(0), bytes);
  }

  /**
   * Reads a sketch of this system.
   *
   * @throws SketchFormatException if the bytes are damaged, or not that system's
   */
  public static ForeignSketch fromBytes(SketchSystem system, byte[] bytes) {
    var union = new ForeignUnion(system);
    union.add(bytes);
    return union.finish();
  }

  public SketchSystem system() {
    return system;
  }

  /** The base-2 logarithm of the number of registers. */
  public int precision() {
    return settings.precision();
  }

  /** Up to how many values it lists whole hashes, and so counts exactly. */
  public int exactLimit() {
    return settings.listsWholeHashes() ? settings.listLimit() : 0;
  }

  /** Whether it counts no value. */
  public boolean isEmpty() {
    return sketch.isEmpty();
  }

  /** Adds text. DataSketches passes over the empty one. */
  public void add(String text) {
    add(text.getBytes(UTF_8));
  }

  /** Adds an id as its text in lower case, so the other system must cast its ids to text too. */
  public void add(UUID id) {
    add(id.toString());
  }

  /** Adds bytes, which count as the text that they are in UTF-8. */
  public void add(byte[] bytes) {
    if (bytes.length > 0 || codec.countsEmptyText()) {
      addValue(codec.hash(bytes, 0, bytes.length), ValueType.TEXT);
    }
  }

  /**
   * Adds an integer, which the system has as this type.
   *
   * @throws IllegalArgumentException if it does not fit the type
   */
  public void add(long integer, ValueType type) {
    if (!type.holds(integer)) {
      throw new IllegalArgumentException(integer + " does not fit the type " + type.label());
    }
    int width = codec.width(type);
    addValue(codec.hash(Split.LOW.prefix(integer, Byte.SIZE * width), width), type);
  }

  /**
   * Makes this the sketch of its own values and the other's, which is left as it is. The result has
   * the lowest precision of those that are not empty.
   *
   * @throws IncompatibleSketchException if the other is another system's, or if they are BigQuery's
   *     and hold values of different types
   */
  public void merge(ForeignSketch other) {
    Settings common = settingsWith(other);
    sketch = as(common);
    settings = common;
    values = sum(values, other.values);
    if (!other.isEmpty()) {
      sketch.merge(other.as(common));
    }
  }

  /** The number of distinct values, with 95% bounds. */
  public Estimate estimate() {
    return estimate(Estimate.DEFAULT_CONFIDENCE);
  }

  /** The number of distinct values, with bounds that hold the true count this often. */
  public Estimate estimate(double confidence) {
    if (!sketch.isExact()) {
      return Estimates.ofRegisters(histogram(), precision(), confidence);
    } else if (isEmpty() || settings.listsWholeHashes()) {
      return sketch.estimate(confidence);
    }
    long[] prefixes = hashes();
    Arrays.setAll(prefixes, i -> codec.split().prefix(prefixes[i], settings.listBits()));
    int count = Entries.keepLast(SketchParts.sort(prefixes, settings.listBits()), prefix -> prefix);
    return Estimates.ofPrefixes(count, settings.listBits(), confidence);
  }

  /**
   * What this sketch, as A, shares with the other. Neither is changed.
   *
   * @throws IncompatibleSketchException as {@link #merge} does, and if the registers of
   *     postgresql-hll are too narrow for so many values
   */
  public Overlap overlap(ForeignSketch other, double confidence) {
    Settings common = settingsWith(other);
    checkNotSaturated();
    other.checkNotSaturated();
    if (common.listsWholeHashes()) {
      return Overlap.of(as(common), other.as(common), confidence);
    }
    // Two values may share a prefix, so lists are compared as registers: as many as they can fill.
    boolean areLists =
        sketch.isExact()
            && other.sketch.isExact()
            && common.listBits() >= common.precision() + SPARE_LIST_BITS;
    int precision =
        areLists ? Math.min(common.listBits(), DistinctSketch.MAX_PRECISION) : common.precision();
    return Overlap.of(registersAt(precision), other.registersAt(precision), confidence);
  }

  /** A copy of the registers, in the system's own order. */
  public byte[] registers() {
    byte[] registers = sketch.registers();
    int max = settings.maxRank();
    for (int i = 0; i < registers.length; i++) {
      registers[i] = (byte) Math.min(registers[i], max);
    }
    return registers;
  }

  /** How many registers hold each value, from 0 to the highest that they can hold. */
  public int[] histogram() {
    return histogram(settings.maxRank());
  }

  /** The sketch as the system stores it. */
  public byte[] toBytes() {
    return sketch.isExact() ? codec.writeList(this) : codec.writeRegisters(this);
  }

  /** A sketch with the same values and settings, which changes independently. */
  public ForeignSketch copy() {
    return new ForeignSketch(system, settings, sketch.copy(), values);
  }

  /** An empty sketch with the same settings, so that the system will merge the two. */
  public ForeignSketch emptyCopy() {
    return new ForeignSketch(system, settings, blank(settings), 0);
  }

  @Override
  public String toString() {
    return "%s sketch[precision %s, about %s]"
        .formatted(system.title(), precision(), estimate().value());
  }

  Settings settings() {
    return settings;
  }

  long values() {
    return values;
  }

  /** The system's hashes that it lists, or else one for each register that is not 0. */
  long[] hashes() {
    long[] hashes = SketchParts.hashes(sketch);
    Arrays.setAll(hashes, i -> codec.split().restore(hashes[i], precision()));
    return hashes;
  }

  /** Adds what a sketch of this precision has counted from whole arranged hashes. */
  void addCounted(HyperLogLog counted, ValueType type, long count) {
    settings = codec.holding(settings, type);
    values = sum(values, count);
    if (counted.isExact()) {
      long[] hashes = SketchParts.hashes(counted);
      Arrays.setAll(hashes, i -> kept(codec.split().restore(hashes[i], precision())));
      sketch.addHashes(hashes);
    } else {
      sketch.merge(counted);
    }
  }

  /** The sum of two counts, which stops at the highest one. */
  static long sum(long one, long other) {
    return one + Math.min(other, Long.MAX_VALUE - one);
  }

  private static HyperLogLog blank(Settings settings) {
    return HyperLogLog.create(settings.precision(), settings.listLimit());
  }

  private void addValue(long hash, ValueType type) {
    settings = codec.holding(settings, type);
    values = sum(values, 1);
    addHash(hash);
  }

  private void addHash(long hash) {
    sketch.addHash(kept(hash));
  }

  /** What the sketch is given for one of the system's hashes. */
  private long kept(long hash) {
    long shortened = sketch.isExact() ? codec.shorten(hash, settings) : hash;
    return codec.split().arrange(shortened, precision());
  }

  private Settings settingsWith(ForeignSketch other) {
    if (system != other.system) {
      throw IncompatibleSketchException.between(system.title(), other.system.title());
    } else if (isEmpty() != other.isEmpty()) {
      return isEmpty() ? other.settings : settings;
    }
    return settings.equals(other.settings) ? settings : codec.common(settings, other.settings);
  }

  /** Its own sketch, or a new one for other settings, which are no finer unless it is empty. */
  private HyperLogLog as(Settings coarser) {
    if (coarser.equals(settings)) {
      return sketch;
    } else if (!sketch.isExact()) {
      return registersAt(coarser.precision());
    }
    var list = new ForeignSketch(system, coarser, blank(coarser), 0);
    for (long hash : hashes()) {
      list.addHash(hash);
    }
    return list.sketch;
  }

  /** Not to be changed, unless it replaces this sketch's own. */
  private HyperLogLog registersAt(int precision) {
    if (precision == precision() && !sketch.isExact()) {
      return sketch;
    }
    HyperLogLog registers = HyperLogLog.create(precision, 0);
    for (long hash : hashes()) {
      registers.addHash(codec.split().arrange(hash, precision));
    }
    return registers;
  }

  private int[] histogram(int maxRank) {
    int[] all = sketch.histogram();
    int[] histogram = Arrays.copyOf(all, maxRank + 1);
    for (int rank = maxRank + 1; rank < all.length; rank++) {
      histogram[maxRank] += all[rank];
    }
    return histogram;
  }

  /** The model of overlaps knows nothing of registers that stopped at their width's limit. */
  private void checkNotSaturated() {
    int max = settings.maxRank();
    if (!sketch.isExact()
        && max < Split.maxRank(precision())
        && histogram(max)[max] > (1 << precision()) / 100) {
      throw new IncompatibleSketchException(
          "registers of %s bits are too narrow to compare so many values; count the values again with wider ones"
              .formatted(settings.registerBits()));
    }
  }

  /**
   * Fails a bean mapper, which would otherwise write a sketch as its one getter and so lose it.
   *
   * @hidden
   */
  public Object getNotABean() {
    return sketch.getNotABean();
  }

  private Object writeReplace() {
    return SerialForm.of(system, toBytes());
  }

  private void readObject(ObjectInputStream unused) throws InvalidObjectException {
    throw new InvalidObjectException("a sketch is read from its bytes, never from its fields");
  }
}
