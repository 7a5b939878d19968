package dev.headcount.sketch;

import dev.headcount.sketch.bits.UnreadableException;
import dev.headcount.sketch.codec.BloomCodec;
import dev.headcount.sketch.filter.BloomShape;
import dev.headcount.sketch.filter.LayeredFilter;
import dev.headcount.sketch.hash.HashGroups;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Answers "seen it before?" in about 11 bits a value. "No" is always right; "yes" is wrong for at
 * most the promised share of new values, however far the filter has grown.
 *
 * <pre>{@code
 * var seen = BloomFilter.create(1_000_000, 0.01);
 * if (seen.add(url)) {       // true: certainly new
 *   fetch(url);
 * }
 * }</pre>
 *
 * <p>Values follow {@link ValueHash}'s rule. A filter is not thread-safe, but any number of threads
 * may read one that none changes.
 */
public final class BloomFilter extends Sketch implements ValueSink {

  /** The expansion of a filter that never grows. */
  public static final int FIXED = LayeredFilter.FIXED;

  /** Each new layer holds twice as many values as the last, unless asked otherwise. */
  public static final int DEFAULT_EXPANSION = 2;

  /** The highest expansion. */
  public static final int MAX_EXPANSION = LayeredFilter.MAX_EXPANSION;

  private final LayeredFilter layers;

  private BloomFilter(LayeredFilter layers) {
    this.layers = layers;
  }

  /**
   * A filter that takes over these layers, for this library's other packages.
   *
   * @hidden
   */
  public static BloomFilter withState(LayeredFilter layers) {
    return new BloomFilter(layers);
  }

  /** An empty filter with room for this many values, which grows when more come. */
  public static BloomFilter create(long capacity, double error) {
    return create(capacity, error, DEFAULT_EXPANSION);
  }

  /**
   * An empty filter.
   *
   * @param capacity how many values it takes before it grows
   * @param error the highest share of new values that it may take for seen, such as 0.01
   * @param expansion how many times larger each new layer is than the last, or {@link #FIXED}
   */
  public static BloomFilter create(long capacity, double error, int expansion) {
    return new BloomFilter(LayeredFilter.create(capacity, error, expansion));
  }

  /** The {@link #memoryBytes} of such a filter, without making it. */
  public static long memoryBytesFor(long capacity, double error, int expansion) {
    return LayeredFilter.memoryBytesFor(capacity, error, expansion);
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws SketchFormatException if the bytes are damaged, newer, or no Bloom filter
   */
  public static BloomFilter fromBytes(byte[] bytes) {
    try {
      return new BloomFilter(BloomCodec.fromBytes(bytes));
    } catch (UnreadableException e) {
      throw new SketchFormatException(e);
    }
  }

  /**
   * Reads the {@code length} bytes that {@link #writeTo} wrote, allocating about as many.
   *
   * @throws SketchFormatException if the bytes are damaged, newer, or no Bloom filter
   */
  public static BloomFilter readFrom(InputStream in, long length) throws IOException {
    try {
      return new BloomFilter(BloomCodec.read(in, length));
    } catch (UnreadableException e) {
      throw new SketchFormatException(e);
    }
  }

  /**
   * Adds a value by its hash, and returns whether it was certainly new.
   *
   * @throws IllegalStateException if it is new, and the filter is full and cannot grow
   */
  @Override
  public boolean addHash(long hash) {
    return layers.addHash(hash);
  }

  @Override
  public void addAll(long[] integers) {
    HashGroups.of(
        integers,
        (hashes, from, count) -> {
          prefetch(hashes, 0, count);
          addHashes(hashes, 0, count);
        });
  }

  /** For each integer, false if it was certainly never added. */
  public boolean[] mightContainAll(long[] integers) {
    boolean[] answers = new boolean[integers.length];
    HashGroups.of(
        integers,
        (hashes, from, count) -> {
          // Nearly every stranger is told by its first window.
          layers.prefetch(hashes, 0, count, 1);
          for (int i = 0; i < count; i++) {
            answers[from + i] = mightContainHash(hashes[i]);
          }
        });
    return answers;
  }

  /**
   * Fetches the bits of the hashes from {@code from} to before {@code to}, a few hundred at most,
   * into the cache before they are added or looked up. These loads overlap, which makes a filter
   * larger than the cache several times faster.
   */
  public void prefetch(long[] hashes, int from, int to) {
    layers.prefetch(hashes, from, to, BloomShape.MAX_PROBES);
  }

  /** False if the value with this hash was certainly never added. */
  public boolean mightContainHash(long hash) {
    return layers.mightContainHash(hash);
  }

  /** False if these bytes were certainly never added. */
  public boolean mightContain(byte @Nullable [] bytes) {
    return bytes != null && mightContainHash(ValueHash.of(bytes));
  }

  /** False if this text was certainly never added. */
  public boolean mightContain(@Nullable String text) {
    return text != null && mightContainHash(ValueHash.of(text));
  }

  /** False if this id was certainly never added. */
  public boolean mightContain(@Nullable UUID id) {
    return id != null && mightContainHash(ValueHash.of(id));
  }

  /** False if this character was certainly never added. */
  public boolean mightContain(char character) {
    return mightContainHash(ValueHash.of(character));
  }

  /** False if this integer was certainly never added. */
  public boolean mightContain(long integer) {
    return mightContainHash(ValueHash.of(integer));
  }

  /** False if this number was certainly never added. */
  public boolean mightContain(double number) {
    return mightContainHash(ValueHash.of(number));
  }

  /** False if this number was certainly never added. */
  public boolean mightContain(@Nullable BigDecimal number) {
    return number != null && mightContainHash(ValueHash.of(number));
  }

  /** False if this boolean was certainly never added. */
  public boolean mightContain(boolean truth) {
    return mightContainHash(ValueHash.of(truth));
  }

  /** Adds the values of another filter, as {@link #mergeAll} does. */
  public void merge(BloomFilter other) {
    mergeAll(List.of(other));
  }

  /**
   * Adds the values of other filters. Values that they share count once, as far as the bits tell.
   *
   * @throws IllegalArgumentException with nothing changed, if any filter has grown or has another
   *     shape, or if together they pass the capacity: the promised error would not hold
   */
  public void mergeAll(Collection<BloomFilter> others) {
    layers.mergeAll(others.stream().map(other -> other.layers).toList());
  }

  /** How many values were new when added. False positives are missing from it. */
  public long count() {
    return layers.count();
  }

  /** How many values fit before the filter next grows, those in it included. */
  public long capacity() {
    return layers.capacity();
  }

  /** The promised highest share of false positives. */
  public double error() {
    return layers.error();
  }

  /** How many times larger each new layer is than the last, or {@link #FIXED}. */
  public int expansion() {
    return layers.expansion();
  }

  /** One, and one more for each time that the filter has grown. */
  public int layerCount() {
    return layers.layerCount();
  }

  /** The heap that the filter takes. */
  public long memoryBytes() {
    return layers.memoryBytes();
  }

  /** Whether the next new value makes the filter grow, or is refused if it cannot. */
  public boolean isFull() {
    return layers.isFull();
  }

  /** How many more new values fit before the filter {@linkplain #isFull is full}. */
  public long room() {
    return layers.room();
  }

  /** What the next new value would allocate: nothing while there is room, or no way to grow. */
  public long growthBytes() {
    return layers.growthBytes();
  }

  /** A filter with the same values that changes independently. */
  @Override
  public BloomFilter copy() {
    return new BloomFilter(layers.copy());
  }

  /** The length of what {@link #writeTo} writes. */
  public long savedBytes() {
    return BloomCodec.savedBytes(layers);
  }

  /** The saved form of a filter below 2 GiB; {@link #writeTo} takes any. */
  @Override
  public byte[] toBytes() {
    return BloomCodec.toBytes(layers);
  }

  /** Writes the same bytes as {@link #toBytes}, without a second copy in memory. */
  public void writeTo(OutputStream out) throws IOException {
    BloomCodec.write(layers, out);
  }

  @Override
  public String toString() {
    return layers.toString();
  }

  /**
   * The live layers, for this library's other packages.
   *
   * @hidden
   */
  public LayeredFilter state() {
    return layers;
  }
}
