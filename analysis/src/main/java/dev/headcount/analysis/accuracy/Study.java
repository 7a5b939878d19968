package dev.headcount.analysis.accuracy;

import dev.headcount.sketch.ValueHash;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Measures errors over many independent trials. Results depend on the seed, never on the threads.
 *
 * @param trials how many sketches to read at each count
 * @param seed picks the values and the simulated buckets
 * @param threads how many trials run at once
 */
public record Study(int trials, long seed, int threads) {
  /** The highest count that can be studied: beyond it, 64-bit hashes start to collide. */
  public static final long MAX_COUNT = 1_000_000_000_000_000_000L;

  private static final int BATCH = 1024;

  /** The integers that a trial adds. */
  public enum Ids {
    /** A run of consecutive ones, different for each trial. */
    SEQUENTIAL,

    /** Random 64-bit ones. */
    RANDOM
  }

  private interface Trial {
    void run(int index, SplittableRandom random, ErrorSums errorSums);
  }

  /** Checks that there is work and a thread to do it. */
  public Study {
    if (trials < 1 || threads < 1) {
      throw new IllegalArgumentException("a study needs at least one trial and one thread");
    }
  }

  /**
   * Adds up to {@code limit} values to new sketches in each trial, and reads them at seven counts
   * in each power of ten, and at the limit.
   *
   * @param progress told of the values added, which come to {@code trials × limit}
   */
  public List<Point> byAdding(
      Supplier<List<TestedSketch>> newSketches, long limit, Ids ids, LongConsumer progress) {
    long[] counts =
        LongStream.concat(
                powersOfTen(limit)
                    .flatMap(power -> LongStream.of(10, 15, 20, 30, 40, 50, 70).map(n -> n * power))
                    .takeWhile(count -> count < limit),
                LongStream.of(limit))
            .toArray();
    Trial trial =
        (index, random, errorSums) -> {
          List<TestedSketch> testedSketches = newSketches.get();
          long first = 1 + (seed * trials + index) * limit;
          long[] hashes = new long[BATCH];
          long added = 0;
          for (long count : counts) {
            while (added < count) {
              int length = (int) Math.min(BATCH, count - added);
              hash(ids, first + added, random, hashes, length);
              testedSketches.forEach(tested -> tested.add(hashes, length));
              progress.accept(length);
              added += length;
            }
            testedSketches.forEach(tested -> tested.read(errorSums.at(count)));
          }
        };
    return run(trial).points(false);
  }

  /**
   * Reads {@linkplain Simulation simulated} sketches of both kinds at each power of ten above
   * {@code from} and up to {@code limit}, as far as simulation suits it.
   *
   * @param progress told of each finished trial
   */
  public List<Point> bySimulating(
      int precision, double confidence, long from, long limit, LongConsumer progress) {
    long[] counts =
        powersOfTen(limit)
            .filter(count -> count > from && count >= Simulation.lowestCount(precision))
            .toArray();
    Trial trial =
        (index, random, errorSums) -> {
          for (long count : counts) {
            TestedSketch.Readings readings = errorSums.at(count);
            TestedSketch.of(Simulation.hyperLogLog(precision, count, random), confidence)
                .read(readings);
            TestedSketch.of(Simulation.pcsa(precision, count, random), confidence).read(readings);
          }
          progress.accept(1);
        };
    return run(trial).points(true);
  }

  private static LongStream powersOfTen(long limit) {
    if (limit < 1 || limit > MAX_COUNT) {
      throw new IllegalArgumentException("a count must be from 1 to 10^18, not " + limit);
    }
    return LongStream.iterate(1, power -> power * 10).limit(Long.toString(limit).length());
  }

  private static void hash(Ids ids, long first, SplittableRandom random, long[] out, int length) {
    for (int i = 0; i < length; i++) {
      out[i] = ValueHash.of(ids == Ids.SEQUENTIAL ? first + i : random.nextLong());
    }
  }

  /** Sums the trials in their order, with only a few more under way than there are threads. */
  private ErrorSums run(Trial trial) {
    var total = new ErrorSums();
    var source = new SplittableRandom(seed);
    Queue<CompletableFuture<ErrorSums>> running = new ArrayDeque<>();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (int index = 0; index < trials; index++) {
        running.add(start(trial, index, source.split(), pool));
        if (running.size() > 4 * threads) {
          total.add(running.remove().join());
        }
      }
      running.forEach(result -> total.add(result.join()));
      return total;
    } finally {
      pool.shutdownNow();
    }
  }

  private static CompletableFuture<ErrorSums> start(
      Trial trial, int index, SplittableRandom random, ExecutorService pool) {
    return CompletableFuture.supplyAsync(
        () -> {
          var errorSums = new ErrorSums();
          trial.run(index, random, errorSums);
          return errorSums;
        },
        pool);
  }
}
