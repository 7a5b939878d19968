package dev.headcount.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.sketch.Candidates.Candidate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The most frequent values of a stream, in bounded memory, each with bounds that always hold.
 *
 * <pre>{@code
 * var busiest = TopK.create(10);
 * addresses.forEach(busiest::add);
 * for (TopK.Entry entry : busiest.list()) {
 *   System.out.println(entry.text() + " " + entry.count());
 * }
 * }</pre>
 *
 * <p>Counts are exact up to 100,000 distinct values. Past that, the errors depend on the order of
 * the values, and a value that is frequent from the start still has none. Values follow {@link
 * ValueHash}'s rule. It is not thread-safe: fill one for each thread, and {@link #merge} them.
 */
public final class TopK {
  /*
   * Candidates are counted exactly in a table; all other occurrences go to a Count-Min sketch. No
   * value outside the table has occurred more than `floor` times. One whose estimate would pass the
   * floor becomes a candidate, and what it may have had before is its error. A full table gives its
   * lower half back to the sketch and raises the floor, so no heap has to be kept in order.
   */

  /** The highest k. */
  public static final int MAX_K = 1_000_000;

  private static final int EXACT_LIMIT = 100_000;
  private static final int MIN_TRACKED = 4096;

  private static final int COUNTERS_PER_CANDIDATE = 8;
  private static final int DEPTH = 2;
  private static final int GROUP = 512;

  private final int k;
  private final int tracked;
  private final int exactLimit;
  private final Candidates candidates;

  /** A single counter until {@link #fullSizeRest}: at the highest k the real one takes 512 MB. */
  private CountMinSketch rest = CountMinSketch.create(1, 1);

  private long floor;
  private long total;

  /** A value that occurred from {@code count() - error()} to {@code count()} times. */
  public static final class Entry {
    private static final Comparator<Entry> RANKING =
        (a, b) ->
            a.count != b.count
                ? Long.compare(b.count, a.count)
                : Arrays.compareUnsigned(a.value, b.value);

    private final byte[] value;
    private final long count;
    private final long error;

    private Entry(Candidate candidate) {
      value = candidate.value;
      count = candidate.count();
      error = candidate.error;
    }

    /** A copy of the value's bytes. */
    public byte[] bytes() {
      return value.clone();
    }

    /** The value as UTF-8 text. */
    public String text() {
      return new String(value, UTF_8);
    }

    /** How often the value occurred, or more. */
    public long count() {
      return count;
    }

    /** By how much the count may be too high. */
    public long error() {
      return error;
    }

    @Override
    public String toString() {
      return text() + "=" + (error == 0 ? "" : (count - error) + "..") + count;
    }
  }

  TopK(int k, int tracked, int exactLimit) {
    this.exactLimit = exactLimit;
    this.k = k;
    this.tracked = tracked;
    candidates = new Candidates(Math.min(tracked, MIN_TRACKED));
  }

  /** An empty ranking of the {@code k} most frequent values. */
  public static TopK create(int k) {
    if (k < 1 || k > MAX_K) {
      throw new IllegalArgumentException("k must be from 1 to " + MAX_K + ", not " + k);
    }
    int tracked = Math.max(MIN_TRACKED, 4 * k);
    return new TopK(k, tracked, Math.max(EXACT_LIMIT, tracked));
  }

  /** Counts one occurrence of text. Null is no value. */
  public void add(@Nullable String text) {
    add(text, 1);
  }

  /** Counts occurrences of text, zero or more. */
  public void add(@Nullable String text, long count) {
    if (text != null) {
      long hash = ValueHash.of(text);
      if (!absorb(hash, count)) {
        admit(hash, text.getBytes(UTF_8), count);
      }
    }
  }

  /** Counts one occurrence of a character, which is the same value as its text. */
  public void add(char character) {
    add(String.valueOf(character));
  }

  /** Counts one occurrence of an integer, which is the same value as its decimal text. */
  public void add(long integer) {
    long hash = ValueHash.of(integer);
    if (!absorb(hash, 1)) {
      admit(hash, ValueHash.bytes(integer), 1);
    }
  }

  /** Counts one occurrence of these bytes. */
  public void add(byte @Nullable [] bytes) {
    if (bytes != null) {
      add(bytes, 0, bytes.length);
    }
  }

  /** Counts one occurrence of {@code length} bytes from {@code offset}. */
  public void add(byte[] bytes, int offset, int length) {
    long hash = ValueHash.of(bytes, offset, length);
    if (!absorb(hash, 1)) {
      admit(hash, Arrays.copyOfRange(bytes, offset, offset + length), 1);
    }
  }

  /** Counts one occurrence of each of {@code count} slices, more quickly than one by one. */
  public void addAll(byte[] bytes, int[] offsets, int[] lengths, int count) {
    Objects.checkFromToIndex(0, count, Math.min(offsets.length, lengths.length));
    long[] hashes = new long[GROUP];
    int[] misses = new int[GROUP];
    for (int from = 0; from < count; from += GROUP) {
      int size = Math.min(GROUP, count - from);
      hashSlices(bytes, offsets, lengths, from, size, hashes);
      int left = absorbAll(hashes, size, misses);
      for (int i = 0; i < left; i++) {
        add(bytes, offsets[from + misses[i]], lengths[from + misses[i]]);
      }
    }
  }

  /**
   * Adds another ranking's counts; the errors add too.
   *
   * @throws IllegalArgumentException if its k differs
   */
  public void merge(TopK other) {
    if (k != other.k) {
      throw new IllegalArgumentException("the rankings differ in k: " + k + " against " + other.k);
    }
    total = Math.addExact(total, other.total);
    List<Candidate> onlyTheirs = new ArrayList<>();
    for (Candidate theirs : other.candidates.list()) {
      if (candidates.find(theirs.hash) == null) {
        long error = theirs.error + untrackedBound(theirs.hash);
        onlyTheirs.add(new Candidate(theirs.hash, theirs.value, theirs.seen, error));
      }
    }
    for (Candidate ours : candidates.list()) {
      Candidate theirs = other.candidates.find(ours.hash);
      ours.error += theirs == null ? other.untrackedBound(ours.hash) : theirs.error;
      ours.seen += theirs == null ? 0 : theirs.seen;
    }
    onlyTheirs.forEach(candidates::add);
    if (other.floor > 0) {
      fullSizeRest().merge(other.rest);
    }
    floor += other.floor;
    evictIfFull(tracked);
  }

  /** Up to k values, the highest count first; equal counts are in the order of their bytes. */
  public List<Entry> list() {
    long lowest = candidates.countAtRank(k);
    return candidates.list().stream()
        .filter(candidate -> candidate.count() >= lowest)
        .map(Entry::new)
        .sorted(Entry.RANKING)
        .limit(k)
        .toList();
  }

  /** No value that {@link #list} leaves out has occurred more often than this. */
  public long unlistedBound() {
    return Math.max(floor, candidates.countAtRank(k + 1));
  }

  /** The sum of all counts added. */
  public long total() {
    return total;
  }

  private static void hashSlices(
      byte[] bytes, int[] offsets, int[] lengths, int from, int size, long[] hashes) {
    for (int i = 0; i < size; i++) {
      hashes[i] = ValueHash.of(bytes, offsets[from + i], lengths[from + i]);
    }
  }

  /** Counts what it can without bytes, lists the places of the rest, and returns their number. */
  private int absorbAll(long[] hashes, int size, int[] places) {
    total = Math.addExact(total, size);
    int missed = candidates.countHits(hashes, size, places);
    total -= missed;
    int left = 0;
    for (int i = 0; i < missed; i++) {
      if (!absorb(hashes[places[i]], 1)) {
        places[left++] = places[i];
      }
    }
    return left;
  }

  /** Counts a value without its bytes, or returns false if it has to become a candidate. */
  private boolean absorb(long hash, long count) {
    long newTotal = Math.addExact(total, CountMinSketch.checkNotNegative(count));
    Candidate candidate = candidates.find(hash);
    if (candidate != null) {
      candidate.seen += count;
    } else if (count > 0 && rest.exceeds(hash, floor - count)) {
      return false;
    } else {
      rest.addHash(hash, count);
    }
    total = newTotal;
    return true;
  }

  private void admit(long hash, byte[] value, long count) {
    total += count;
    candidates.add(new Candidate(hash, value, count, untrackedBound(hash)));
    evictIfFull(tracked / 2);
  }

  /** Once exactness is lost, a table that stays in the cache is worth more than a large one. */
  private void evictIfFull(int keep) {
    if (candidates.size() > (floor == 0 ? exactLimit : tracked)) {
      CountMinSketch sketch = fullSizeRest();
      long cut =
          candidates.keepHighest(keep, evicted -> sketch.addHash(evicted.hash, evicted.seen));
      floor = Math.max(floor, cut);
    }
  }

  /** For a caller that is about to raise the floor; until then the sketch has counted nothing. */
  private CountMinSketch fullSizeRest() {
    if (floor == 0) {
      rest = CountMinSketch.create(COUNTERS_PER_CANDIDATE * tracked, DEPTH);
    }
    return rest;
  }

  /** The most that a value outside the table can have occurred. */
  private long untrackedBound(long hash) {
    return Math.min(floor, rest.estimateHash(hash));
  }
}
