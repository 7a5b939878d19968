package dev.headcount.sketch.filter;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The bits of a {@code BloomFilter}, whose methods give the contracts of these. */
public final class LayeredFilter {
  /*
   * A filter is a list of layers, of which only the newest is written. A lookup asks them all, so
   * their errors add up. The first has 70% of the promised error, because most filters never grow.
   * Layer i after it has 30% / (i (i + 1)), which sums to the rest: unlike a geometric series, that
   * costs a layer bits in proportion to log i, not i.
   */

  /** The expansion of a filter that never grows. */
  public static final int FIXED = 0;

  /** The highest expansion. */
  public static final int MAX_EXPANSION = 32_768;

  public static final int MAX_LAYERS = 1024;
  public static final long MAX_CAPACITY = 1L << 40;
  private static final double FIRST_SHARE = 0.7;
  private static final int OWN_BYTES = 64;

  private final double error;
  private final int expansion;
  private BloomLayer[] older;
  private BloomLayer newest;

  /** Written only so that the JIT keeps the loads of {@link #prefetch}. */
  @SuppressWarnings("unused")
  private long prefetched;

  public LayeredFilter(double error, int expansion, List<BloomLayer> layers) {
    this.error = error;
    this.expansion = expansion;
    older = layers.subList(0, layers.size() - 1).toArray(BloomLayer[]::new);
    newest = layers.get(older.length);
  }

  public static LayeredFilter create(long capacity, double error, int expansion) {
    var first = new BloomLayer(firstShape(capacity, error, expansion), 0);
    return new LayeredFilter(error, expansion, List.of(first));
  }

  public static long memoryBytesFor(long capacity, double error, int expansion) {
    return memoryBytesFor(List.of(firstShape(capacity, error, expansion)));
  }

  public static long memoryBytesFor(List<BloomShape> shapes) {
    return OWN_BYTES + shapes.stream().mapToLong(BloomShape::memoryBytes).sum();
  }

  public boolean addHash(long hash) {
    if (older.length > 0 && isInOlder(hash)) {
      return false;
    }
    return isFull() ? addWhenFull(hash) : newest.add(hash);
  }

  /** Brings up to this many windows of each hash into the cache, from each layer. */
  public void prefetch(long[] hashes, int from, int to, int windows) {
    long sum = newest.touch(hashes, from, to, windows);
    for (BloomLayer layer : older) {
      sum += layer.touch(hashes, from, to, windows);
    }
    prefetched = sum;
  }

  public boolean mightContainHash(long hash) {
    return older.length == 0 ? newest.contains(hash) : newest.contains(hash) || isInOlder(hash);
  }

  public void mergeAll(Collection<LayeredFilter> others) {
    others.forEach(this::checkMergeable);
    List<BloomLayer> theirs = others.stream().map(other -> other.newest).toList();
    long count = newest.countWith(theirs);
    if (count > capacity()) {
      throw new IllegalArgumentException(
          "together the filters hold about "
              + count
              + " values, which is more than their capacity of "
              + capacity());
    }
    newest.merge(theirs, count);
  }

  public long count() {
    return layers().stream().mapToLong(layer -> layer.count()).sum();
  }

  public long capacity() {
    return layers().stream().mapToLong(layer -> layer.shape().capacity()).sum();
  }

  public double error() {
    return error;
  }

  public int expansion() {
    return expansion;
  }

  public int layerCount() {
    return older.length + 1;
  }

  public long memoryBytes() {
    long bytes = OWN_BYTES + newest.shape().memoryBytes();
    for (BloomLayer layer : older) {
      bytes += layer.shape().memoryBytes();
    }
    return bytes;
  }

  public boolean isFull() {
    return newest.isFull();
  }

  public long room() {
    return newest.shape().capacity() - newest.count();
  }

  public long growthBytes() {
    return isFull() ? nextShape().map(BloomShape::memoryBytes).orElse(0L) : 0;
  }

  public LayeredFilter copy() {
    return new LayeredFilter(error, expansion, layers().stream().map(BloomLayer::copy).toList());
  }

  @Override
  public String toString() {
    return "BloomFilter[" + count() + " values, " + describeShape() + "]";
  }

  public Runnable undoOfAdding(long[] hashes) {
    BloomLayer[] formerOlder = older;
    BloomLayer formerNewest = newest;
    Runnable undo = newest.undoOfAdding(hashes);
    return () -> {
      older = formerOlder;
      newest = formerNewest;
      undo.run();
    };
  }

  /** Oldest first. */
  public List<BloomLayer> layers() {
    BloomLayer[] all = Arrays.copyOf(older, older.length + 1);
    all[older.length] = newest;
    return Arrays.asList(all);
  }

  private boolean isInOlder(long hash) {
    // The later layers are the larger, and so the likelier.
    for (int i = older.length - 1; i >= 0; i--) {
      if (older[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  private boolean addWhenFull(long hash) {
    if (newest.contains(hash)) {
      return false;
    }
    var next = new BloomLayer(nextShape().orElseThrow(this::full), 0);
    older = layers().toArray(BloomLayer[]::new);
    newest = next;
    return newest.add(hash);
  }

  private IllegalStateException full() {
    String reason = expansion == FIXED ? "was made not to grow" : "can grow no further";
    return new IllegalStateException("the filter is full at " + count() + " values, and " + reason);
  }

  private Optional<BloomShape> nextShape() {
    int layer = layerCount();
    if (expansion == FIXED || layer == MAX_LAYERS) {
      return Optional.empty();
    }
    double share = (1 - FIRST_SHARE) / (layer * (layer + 1));
    return BloomShape.of(newest.shape().capacity() * expansion, error * share);
  }

  private static BloomShape firstShape(long capacity, double error, int expansion) {
    if (capacity < 1) {
      throw new IllegalArgumentException("the capacity must be at least 1, not " + capacity);
    }
    if (!(error > 0 && error < 1)) {
      throw new IllegalArgumentException("the error must be between 0 and 1, not " + error);
    }
    if (expansion < 0 || expansion > MAX_EXPANSION) {
      throw new IllegalArgumentException(
          "the expansion must be from 0 to " + MAX_EXPANSION + ", not " + expansion);
    }
    return BloomShape.of(capacity, expansion == FIXED ? error : error * FIRST_SHARE)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    ("capacity %s at error %s needs more than 16 GiB, or more than a 64-bit hash:"
                            + " lower the capacity or raise the error")
                        .formatted(capacity, error)));
  }

  private void checkMergeable(LayeredFilter other) {
    if (older.length > 0 || other.older.length > 0) {
      throw new IllegalArgumentException(
          "a filter that has grown cannot be merged: create each with enough capacity for all the values");
    }
    if (!newest.shape().equals(other.newest.shape())) {
      throw new IllegalArgumentException(
          "the filters differ in shape: " + describeShape() + " against " + other.describeShape());
    }
  }

  private String describeShape() {
    return "capacity " + capacity() + ", error " + error + ", expansion " + expansion;
  }
}
