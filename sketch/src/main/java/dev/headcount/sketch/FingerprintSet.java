package dev.headcount.sketch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Answers "seen it before?" without false positives in practice, at 20 to 40 bytes a value however
 * long the values are. It keeps 128-bit fingerprints under a random key of its own, so two of a
 * trillion values share one with a chance below 10^-14, even if someone chose them.
 *
 * <p>A set is not thread-safe, but any thread may call {@link #fingerprint} at any time.
 */
public final class FingerprintSet {
  /*
   * Extendible hashing: the top bits of a fingerprint choose a page, an open-addressed table of
   * fixed size, and a full page splits in two. Growing thus never copies the whole set or leaves
   * garbage, and running out of memory leaves the set as it was.
   */

  /** The length of a fingerprint in a {@code long[]}. */
  public static final int WORDS = 2;

  private static final int PAGE_SLOTS = 1 << 16;
  private static final int PAGE_WORDS = PAGE_SLOTS * WORDS;
  private static final int PAGE_LIMIT = PAGE_SLOTS / 5 * 4;

  /** Far more pages than memory holds; only fingerprints that are not random get here. */
  private static final int MAX_DEPTH = 24;

  private static final int HEAD_WORDS = 3;

  private final long key0;
  private final long key1;
  private final List<Page> pages = new ArrayList<>(List.of(new Page()));
  private final long[] splitting = new long[PAGE_WORDS];

  /** The page for each value of the top {@link #depth} bits. */
  private Page[] directory = {pages.get(0)};

  private int depth;
  private long size;

  /** Written only so that the JIT keeps the loads of {@link #prefetch}. */
  @SuppressWarnings("unused")
  private long prefetched;

  private static final class Page {
    /** Pairs of words. A slot is empty if its second is zero, which no fingerprint's is. */
    final long[] slots = new long[PAGE_WORDS];

    /** How many top bits its fingerprints share. */
    int depth;

    int size;

    boolean add(long high, long low) {
      int at = home(high);
      for (; slots[at + 1] != 0; at = (at + WORDS) & (PAGE_WORDS - 1)) {
        if (slots[at + 1] == low && slots[at] == high) {
          return false;
        }
      }
      slots[at] = high;
      slots[at + 1] = low;
      size++;
      return true;
    }

    static int home(long high) {
      return ((int) high & (PAGE_SLOTS - 1)) * WORDS;
    }
  }

  FingerprintSet(long key0, long key1) {
    this.key0 = key0;
    this.key1 = key1;
  }

  /** An empty set with a new random key. */
  public static FingerprintSet create() {
    var random = new SecureRandom();
    return new FingerprintSet(random.nextLong(), random.nextLong());
  }

  /**
   * Reads the {@code length} bytes that {@link #writeTo} wrote.
   *
   * @throws SketchFormatException if the bytes are damaged, newer, or no set of fingerprints
   */
  public static FingerprintSet readFrom(InputStream in, long length) throws IOException {
    return WordReader.read(in, length, Envelope.Kind.FINGERPRINTS, FingerprintSet::read);
  }

  /** Adds {@code length} bytes from {@code offset} as a value, and returns whether it was new. */
  public boolean add(byte[] bytes, int offset, int length) {
    long[] fingerprint = new long[WORDS];
    fingerprint(bytes, offset, length, fingerprint, 0);
    return addFingerprint(fingerprint, 0);
  }

  /** Puts a value's fingerprint into the {@link #WORDS} words from {@code out[at]}. */
  public void fingerprint(byte[] bytes, int offset, int length, long[] out, int at) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    SipHash.hash(key0, key1, bytes, offset, length, out, at);
  }

  /**
   * Fetches the places of the fingerprints from {@code from} to before {@code to} into the cache.
   * These loads overlap, where those of adding one by one would each wait for memory.
   */
  public void prefetch(long[] fingerprints, int from, int to) {
    long sum = 0;
    for (int at = from; at < to; at += WORDS) {
      long[] slots = pageOf(fingerprints[at]).slots;
      int home = Page.home(fingerprints[at]);
      sum += slots[home] + slots[(home + 7) & (PAGE_WORDS - 1)];
    }
    prefetched = sum;
  }

  /** Adds the fingerprint at {@code fingerprints[at]}, and returns whether it was new. */
  public boolean addFingerprint(long[] fingerprints, int at) {
    return add(fingerprints[at], fingerprints[at + 1] == 0 ? 1 : fingerprints[at + 1]);
  }

  /** How many distinct values were added. */
  public long size() {
    return size;
  }

  /** Writes the key and the fingerprints, at 16 bytes each. */
  public void writeTo(OutputStream out) throws IOException {
    WordWriter.write(out, Envelope.Kind.FINGERPRINTS, HEAD_WORDS + size * WORDS, this::write);
  }

  private boolean add(long high, long low) {
    Page page = pageOf(high);
    while (page.size >= PAGE_LIMIT) {
      split(page, high);
      page = pageOf(high);
    }
    boolean isNew = page.add(high, low);
    size += isNew ? 1 : 0;
    return isNew;
  }

  private Page pageOf(long high) {
    return directory[topBits(high, depth)];
  }

  private static int topBits(long high, int count) {
    return (int) (high >>> 32 >>> (32 - count));
  }

  /** Splits the page that this fingerprint belongs to. All is allocated before anything changes. */
  private void split(Page page, long high) {
    if (page.depth == MAX_DEPTH) {
      throw SketchFormatException.damaged("its fingerprints are not random");
    }
    if (page.depth == depth) {
      deepen();
    }
    var upper = new Page();
    pages.add(upper);
    int entries = 1 << (depth - page.depth);
    int first = topBits(high, page.depth) * entries;
    Arrays.fill(directory, first + entries / 2, first + entries, upper);
    upper.depth = ++page.depth;
    System.arraycopy(page.slots, 0, splitting, 0, PAGE_WORDS);
    Arrays.fill(page.slots, 0);
    page.size = 0;
    for (int at = 0; at < PAGE_WORDS; at += WORDS) {
      if (splitting[at + 1] != 0) {
        pageOf(splitting[at]).add(splitting[at], splitting[at + 1]);
      }
    }
  }

  private void deepen() {
    Page[] doubled = new Page[2 * directory.length];
    for (int i = 0; i < doubled.length; i++) {
      doubled[i] = directory[i / 2];
    }
    directory = doubled;
    depth++;
  }

  private void write(WordWriter out) throws IOException {
    out.word(key0);
    out.word(key1);
    out.word(size);
    for (Page page : pages) {
      for (int at = 0; at < PAGE_WORDS; at += WORDS) {
        if (page.slots[at + 1] != 0) {
          out.word(page.slots[at]);
          out.word(page.slots[at + 1]);
        }
      }
    }
  }

  private static FingerprintSet read(WordReader in) throws IOException {
    var set = new FingerprintSet(in.word(), in.word());
    long count = in.word(0, Long.MAX_VALUE / WORDS);
    in.expect(count * WORDS);
    set.presplit(count);
    while (set.size < count) {
      long[] words = new long[(int) Math.min(4096, count - set.size) * WORDS];
      in.words(words);
      for (int at = 0; at < words.length; at += WORDS) {
        if (!set.addFingerprint(words, at)) {
          throw SketchFormatException.damaged("a fingerprint is there twice");
        }
      }
    }
    return set;
  }

  /**
   * Makes the pages that this many fingerprints are sure to need. They are saved in the order of
   * their slots, so two pages read into one would crowd its first slots.
   */
  private void presplit(long count) {
    for (int bits = 0; (long) PAGE_LIMIT << bits < count; bits++) {
      for (long prefix = 0; prefix < 1 << bits; prefix++) {
        long high = prefix << 32 << (32 - bits);
        split(pageOf(high), high);
      }
    }
  }
}
