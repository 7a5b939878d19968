package dev.headcount.sketch;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Counts the distinct values of a recent period, such as the last 24 hours. Thread-safe.
 *
 * <p>Time is cut into steps, counted from the epoch, with a sketch for each. A value is counted for
 * at least the window and for less than one step more. Then its step's sketch is dropped, by the
 * next add or read. So memory is at most {@code window / step + 1} sketches.
 */
public final class SlidingHyperLogLog implements ValueSink {
  /** The most steps in a window: more than a day by the second. */
  public static final int MAX_STEPS = 100_000;

  private final long windowMillis;
  private final long stepMillis;
  private final HyperLogLog empty;
  private final InstantSource clock;

  /** Sketches by the first millisecond of their step. */
  private final NavigableMap<Long, HyperLogLog> steps = new TreeMap<>();

  private SlidingHyperLogLog(Duration window, Duration step, int precision, InstantSource clock) {
    windowMillis = window.toMillis();
    stepMillis = step.toMillis();
    if (stepMillis < 1 || stepMillis > windowMillis) {
      throw new IllegalArgumentException(
          "the step must be from a millisecond to the window, " + window + ", not " + step);
    }
    if (windowMillis / stepMillis > MAX_STEPS) {
      throw new IllegalArgumentException("a window has at most " + MAX_STEPS + " steps");
    }
    empty = HyperLogLog.create(precision);
    this.clock = clock;
  }

  /** An empty window of precision 14 on the system clock. */
  public static SlidingHyperLogLog create(Duration window, Duration step) {
    return create(window, step, DistinctSketch.DEFAULT_PRECISION, InstantSource.system());
  }

  /** An empty window. If the clock is set back, what was added stays until it is old by it. */
  public static SlidingHyperLogLog create(
      Duration window, Duration step, int precision, InstantSource clock) {
    return new SlidingHyperLogLog(window, step, precision, clock);
  }

  /** Adds a value seen now, and returns whether the current step's sketch changed. */
  @Override
  public synchronized boolean addHash(long hash) {
    long now = clock.millis();
    return addHash(hash, now, now);
  }

  /**
   * A sink for values that were seen at this time, for events that arrive late. It ignores them
   * once that time has left the window. A time in the future is taken as now.
   */
  public ValueSink at(Instant time) {
    long millis = time.toEpochMilli();
    return hash -> {
      synchronized (this) {
        long now = clock.millis();
        return addHash(hash, Math.min(millis, now), now);
      }
    };
  }

  /** The number of distinct values in the window, with 95% bounds. */
  public Estimate estimate() {
    return snapshot().estimate();
  }

  /** A plain sketch of the values in the window, to save, merge or bound at another confidence. */
  public synchronized HyperLogLog snapshot() {
    expire(clock.millis());
    List<HyperLogLog> live = new ArrayList<>(steps.values());
    live.add(empty);
    return HyperLogLog.union(live);
  }

  /** The bytes of heap that the steps' sketches take now. */
  public synchronized long memoryBytes() {
    expire(clock.millis());
    return steps.values().stream().mapToLong(HyperLogLog::memoryBytes).sum();
  }

  private boolean addHash(long hash, long time, long now) {
    long start = startOfStep(time);
    return start >= expire(now)
        && steps.computeIfAbsent(start, unused -> empty.copy()).addHash(hash);
  }

  /** Drops the steps that ended before the window began, and returns the start of the next. */
  private long expire(long now) {
    long oldest = startOfStep(now - windowMillis);
    while (!steps.isEmpty() && steps.firstKey() < oldest) {
      steps.pollFirstEntry();
    }
    return oldest;
  }

  private long startOfStep(long millis) {
    return millis - Math.floorMod(millis, stepMillis);
  }
}
