package dev.headcount.bench.filters;

import dev.headcount.sketch.CountMinSketch;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One update of a Count-Min sketch, hashing included. */
@State(Scope.Thread)
@OperationsPerInvocation(CountMinUpdates.VALUES)
public class CountMinUpdates {
  static final int VALUES = 1 << 14;

  @Param("2000")
  public int width;

  @Param("7")
  public int depth;

  private final long[] integers = new SplittableRandom(1).longs(VALUES, 0, 10_000_000).toArray();
  private final String[] texts = new String[VALUES];
  private CountMinSketch headcount;
  private org.apache.spark.util.sketch.CountMinSketch spark;
  private com.clearspring.analytics.stream.frequency.CountMinSketch streamLib;

  @Setup
  public void create() {
    for (int i = 0; i < VALUES; i++) {
      texts[i] = "/items/" + integers[i];
    }
    headcount = CountMinSketch.create(width, depth);
    spark = org.apache.spark.util.sketch.CountMinSketch.create(depth, width, 1);
    streamLib = new com.clearspring.analytics.stream.frequency.CountMinSketch(depth, width, 1);
  }

  @Benchmark
  public void integerHeadcount() {
    for (long integer : integers) {
      headcount.add(integer);
    }
  }

  @Benchmark
  public void arrayHeadcount() {
    headcount.addAll(integers);
  }

  @Benchmark
  public void integerSpark() {
    for (long integer : integers) {
      spark.addLong(integer);
    }
  }

  @Benchmark
  public void integerStreamLib() {
    for (long integer : integers) {
      streamLib.add(integer, 1);
    }
  }

  @Benchmark
  public void textHeadcount() {
    for (String text : texts) {
      headcount.add(text);
    }
  }

  @Benchmark
  public void textSpark() {
    for (String text : texts) {
      spark.addString(text);
    }
  }

  @Benchmark
  public void textStreamLib() {
    for (String text : texts) {
      streamLib.add(text, 1);
    }
  }
}
