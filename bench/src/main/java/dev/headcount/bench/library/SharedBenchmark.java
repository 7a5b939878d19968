package dev.headcount.bench.library;

import dev.headcount.sketch.ConcurrentHyperLogLog;
import dev.headcount.sketch.HyperLogLog;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** All threads add new hashes to one sketch. */
@State(Scope.Benchmark)
public class SharedBenchmark {
  private final ConcurrentHyperLogLog concurrent = ConcurrentHyperLogLog.create();
  private final HyperLogLog plain = HyperLogLog.create();

  @Benchmark
  public boolean addOurs() {
    return concurrent.addHash(ThreadLocalRandom.current().nextLong());
  }

  @Benchmark
  public boolean addSynchronized() {
    long hash = ThreadLocalRandom.current().nextLong();
    synchronized (plain) {
      return plain.addHash(hash);
    }
  }
}
