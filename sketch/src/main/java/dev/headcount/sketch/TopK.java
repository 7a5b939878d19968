package dev.headcount.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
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
 * <p>Counts are exact while there are no more distinct values than are tracked. Past that, the
 * errors depend on the order of the values, and a value that is frequent from the start still has
 * none. Values follow {@link ValueHash}'s rule. It is not thread-safe: fill one for each thread,
 * and {@link #merge} them.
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

  private static final int MIN_TRACKED = 4096;
  private static final int MAX_TRACKED = 4 * MAX_K;
  private static final int COUNTERS_PER_CANDIDATE = 4;
  private static final int DEPTH = 3;

  private final int k;
  private final int tracked;
  private final CountMinSketch rest;
  private final List<Candidate> candidates = new ArrayList<>();

  /** The candidates by hash, with linear probing, at most half full. */
  private final @Nullable Candidate[] table;

  /** Keeps values that were chosen for their hashes from crowding one part of the table. */
  private final long scatter = ThreadLocalRandom.current().nextLong() | 1;

  private final int shift;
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

  private static final class Candidate {
    final long hash;
    final byte[] value;

    /** Occurrences since it became a candidate, which the sketch does not have. */
    long seen;

    /** At least its occurrences before that, which the sketch has. */
    long error;

    Candidate(long hash, byte[] value, long seen, long error) {
      this.hash = hash;
      this.value = value;
      this.seen = seen;
      this.error = error;
    }

    long count() {
      return seen + error;
    }
  }

  private TopK(int k, int tracked) {
    this.k = k;
    this.tracked = tracked;
    rest = CountMinSketch.create(COUNTERS_PER_CANDIDATE * tracked, DEPTH);
    table = new Candidate[Integer.highestOneBit(tracked) * 4];
    shift = Long.numberOfLeadingZeros(table.length - 1);
  }

  /** An empty ranking of the {@code k} most frequent values, tracking 4k or at least 4,096. */
  public static TopK create(int k) {
    return create(k, (int) Math.max(MIN_TRACKED, Math.min(MAX_TRACKED, 4L * k)));
  }

  /**
   * An empty ranking that tracks this many values, from 2k to 4,000,000, at about 170 bytes each
   * beside their own.
   */
  public static TopK create(int k, int tracked) {
    if (k < 1 || k > MAX_K) {
      throw new IllegalArgumentException("k must be from 1 to " + MAX_K + ", not " + k);
    }
    if (tracked < 2 * k || tracked > MAX_TRACKED) {
      throw new IllegalArgumentException(
          "the tracked values must be from 2k to " + MAX_TRACKED + ", not " + tracked);
    }
    return new TopK(k, tracked);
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

  /**
   * Adds another ranking's counts; the errors add too.
   *
   * @throws IllegalArgumentException if it tracks another number of values
   */
  public void merge(TopK other) {
    if (tracked != other.tracked) {
      throw new IllegalArgumentException(
          "the rankings track " + tracked + " and " + other.tracked + " values, and must agree");
    }
    total = Math.addExact(total, other.total);
    List<Candidate> onlyTheirs = new ArrayList<>();
    for (Candidate theirs : other.candidates) {
      if (table[slot(theirs.hash)] == null) {
        long error = theirs.error + untrackedBound(theirs.hash);
        onlyTheirs.add(new Candidate(theirs.hash, theirs.value, theirs.seen, error));
      }
    }
    for (Candidate ours : candidates) {
      Candidate theirs = other.table[other.slot(ours.hash)];
      ours.error += theirs == null ? other.untrackedBound(ours.hash) : theirs.error;
      ours.seen += theirs == null ? 0 : theirs.seen;
    }
    candidates.addAll(onlyTheirs);
    rest.merge(other.rest);
    floor += other.floor;
    keepHighest(tracked);
  }

  /** Up to k values, the highest count first; equal counts are in the order of their bytes. */
  public List<Entry> list() {
    long lowest = candidates.size() > k ? countAtRank(k) : 0;
    return candidates.stream()
        .filter(candidate -> candidate.count() >= lowest)
        .map(Entry::new)
        .sorted(Entry.RANKING)
        .limit(k)
        .toList();
  }

  /** No value that {@link #list} leaves out has occurred more often than this. */
  public long unlistedBound() {
    return candidates.size() > k ? Math.max(floor, countAtRank(k + 1)) : floor;
  }

  /** The sum of all counts added. */
  public long total() {
    return total;
  }

  /** Counts a value without its bytes, or returns false if it has to become a candidate. */
  private boolean absorb(long hash, long count) {
    total = Math.addExact(total, CountMinSketch.checkNotNegative(count));
    Candidate candidate = table[slot(hash)];
    if (candidate != null) {
      candidate.seen += count;
      return true;
    }
    if (count > 0 && rest.estimateHash(hash) + count > floor) {
      return false;
    }
    rest.addHash(hash, count);
    return true;
  }

  private void admit(long hash, byte[] value, long count) {
    var candidate = new Candidate(hash, value, count, untrackedBound(hash));
    candidates.add(candidate);
    table[slot(hash)] = candidate;
    if (candidates.size() > tracked) {
      keepHighest(tracked / 2);
    }
  }

  /** The most that a value outside the table can have occurred. */
  private long untrackedBound(long hash) {
    return Math.min(floor, rest.estimateHash(hash));
  }

  /** Among equal counts the earliest candidates stay, as they have the smallest errors. */
  private void keepHighest(int keep) {
    if (candidates.size() > keep) {
      long cut = countAtRank(keep + 1);
      long ties = keep - candidates.stream().filter(each -> each.count() > cut).count();
      int kept = 0;
      for (Candidate candidate : candidates) {
        if (candidate.count() > cut || (candidate.count() == cut && ties-- > 0)) {
          candidates.set(kept++, candidate);
        } else {
          rest.addHash(candidate.hash, candidate.seen);
        }
      }
      candidates.subList(kept, candidates.size()).clear();
      floor = Math.max(floor, cut);
    }
    Arrays.fill(table, null);
    candidates.forEach(candidate -> table[slot(candidate.hash)] = candidate);
  }

  /** The highest count has rank 1. */
  private long countAtRank(int rank) {
    long[] counts = new long[candidates.size()];
    Arrays.setAll(counts, i -> candidates.get(i).count());
    Arrays.sort(counts);
    return counts[counts.length - rank];
  }

  /** Where the candidate with this hash is, or would go. */
  private int slot(long hash) {
    int slot = (int) ((hash * scatter) >>> shift);
    for (Candidate there; (there = table[slot]) != null && there.hash != hash; ) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }
}
