package dev.headcount.bench.server;

import static dev.headcount.bench.Report.NO_TARGET;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headcount.bench.Programs;
import dev.headcount.bench.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import redis.clients.jedis.Jedis;

/** What a replica of its own kind costs each server. */
final class Replication {
  private static final int ROUNDS = 5;
  private static final int COMMANDS = 640_000;
  private static final int COPIED_KEYS = 100_000;
  private static final Duration WARM_UP = Duration.ofSeconds(6);
  private static final Duration COPY_LIMIT = Duration.ofMinutes(2);

  /** The microseconds of CPU that each command took on both sides. */
  private record Cost(double primary, double replica) {}

  /** A full copy's time, and the 99th percentile and the longest of a client's waits meanwhile. */
  private record Copy(double seconds, double p99Millis, double worstMillis) {
    static Copy medianOf(List<Copy> runs) {
      return new Copy(
          median(runs, Copy::seconds),
          median(runs, Copy::p99Millis),
          median(runs, Copy::worstMillis));
    }
  }

  private Replication() {}

  /** Most adds to a full sketch change nothing, and so are not sent to the replica. */
  static void ofDenseKeys(Report report) throws IOException, InterruptedException {
    stream(report, "dense", Keys.sized(5000, 1_000_000));
  }

  /** Nearly every add to a small sketch is sent. */
  static void ofSparseKeys(Report report) throws IOException, InterruptedException {
    stream(report, "sparse", Keys.sized(10, 600));
  }

  static void fullCopy(Report report) throws IOException, InterruptedException {
    Keys dense = Keys.sized(5000, 1_000_000);
    Map<String, List<Copy>> runs = new HashMap<>();
    // The servers take turns, since memory that a process has just freed is the quickest to get.
    for (int run = 0; run < Programs.RUNS; run++) {
      for (String name : Contender.NAMES) {
        try (var primary = new Contender(name);
            var replica = new Contender(name)) {
          dense.load(primary.client(), COPIED_KEYS);
          primary.awaitIdle();
          runs.computeIfAbsent(name, any -> new ArrayList<>()).add(copy(primary, replica));
        }
      }
    }
    Map<String, Copy> copies = new HashMap<>();
    runs.forEach((name, its) -> copies.put(name, Copy.medianOf(its)));
    compare(report, "a full copy of 100,000 dense keys", "s", copies, Copy::seconds, 1.5);
    Copy ours = Objects.requireNonNull(copies.get(Contender.OURS));
    report.limit("a client's p99 meanwhile", "ms", ours.p99Millis, 10);
    compare(report, "the same beside the peers", "ms", copies, Copy::p99Millis, NO_TARGET);
    compare(report, "its longest wait", "ms", copies, Copy::worstMillis, NO_TARGET);
  }

  private static void stream(Report report, String kind, Keys keys)
      throws IOException, InterruptedException {
    Map<String, Cost> costs = new HashMap<>();
    for (String name : Contender.NAMES) {
      try (var primary = new Contender(name);
          var replica = new Contender(name)) {
        follow(primary, replica);
        // Until the JIT, whose threads are counted too, has compiled this work.
        long warmUp = name.equals(Contender.OURS) ? WARM_UP.toNanos() : 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < warmUp; ) {
          measure(primary, replica, keys);
        }
        List<Cost> rounds = new ArrayList<>();
        while (rounds.size() < ROUNDS) {
          rounds.add(measure(primary, replica, keys));
        }
        costs.put(name, new Cost(median(rounds, Cost::primary), median(rounds, Cost::replica)));
      }
    }
    String work = "PFADD with one replica, " + kind + " keys, pipeline 64: ";
    compare(report, work + "the primary", "µs", costs, Cost::primary, 2);
    compare(report, work + "the replica", "µs", costs, Cost::replica, 2);
  }

  private static Cost measure(Contender primary, Contender replica, Keys keys)
      throws IOException, InterruptedException {
    keys.load(primary.client(), Keys.COUNT);
    catchUp(primary);
    var primaryBefore = primary.threadNanos();
    var replicaBefore = replica.threadNanos();
    Load.of("PFADD k:# #:#", 64).send(primary.port(), COMMANDS);
    catchUp(primary);
    var cost =
        new Cost(
            primary.nanosSince(primaryBefore) / 1e3 / COMMANDS,
            replica.nanosSince(replicaBefore) / 1e3 / COMMANDS);
    requireSame(primary, replica);
    return cost;
  }

  private static Copy copy(Contender primary, Contender replica) throws IOException {
    var isDone = new CompletableFuture<Void>();
    var waits = CompletableFuture.supplyAsync(() -> addUntil(isDone::isDone, primary));
    long start = System.nanoTime();
    try {
      follow(primary, replica);
    } finally {
      isDone.complete(null);
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    long[] nanos = waits.join();
    catchUp(primary);
    requireSame(primary, replica);
    return new Copy(seconds, nanos[nanos.length * 99 / 100] / 1e6, nanos[nanos.length - 1] / 1e6);
  }

  /**
   * Adds to a random key each millisecond, and returns the sorted waits. Each counts from when its
   * command was due, so a stall shows in all the commands that it held up.
   */
  private static long[] addUntil(BooleanSupplier isDone, Contender server) {
    var random = new SplittableRandom(1);
    var waits = LongStream.builder();
    try (Jedis client = server.connect()) {
      client.pfadd(Keys.name(0), "first");
      for (long due = System.nanoTime(); !isDone.getAsBoolean(); due += 1_000_000) {
        byte[] key = Keys.name(random.nextInt(COPIED_KEYS)).getBytes(US_ASCII);
        LockSupport.parkNanos(due - System.nanoTime());
        client.pfadd(key, Long.toString(due).getBytes(US_ASCII));
        waits.add(System.nanoTime() - due);
      }
    }
    return waits.build().sorted().toArray();
  }

  /** Returns once the replica has loaded the primary's keys. */
  private static void follow(Contender primary, Contender replica) throws IOException {
    replica.client().replicaof("127.0.0.1", primary.port());
    long start = System.nanoTime();
    while (!replica.client().info("replication").contains("master_link_status:up")) {
      if (System.nanoTime() - start > COPY_LIMIT.toNanos()) {
        throw new IOException(replica.name() + " did not copy its primary");
      }
      LockSupport.parkNanos(10_000_000);
    }
  }

  /** WAIT is for a client's own writes, so it makes one. */
  private static void catchUp(Contender primary) throws IOException {
    primary.client().incr("mark");
    if (primary.client().waitReplicas(1, 60_000) != 1) {
      throw new IOException(primary.name() + " lost its replica");
    }
  }

  private static void requireSame(Contender primary, Contender replica) throws IOException {
    String[] keys = new String[Keys.COUNT];
    Arrays.setAll(keys, Keys::name);
    if (replica.client().dbSize() != primary.client().dbSize()
        || replica.client().pfcount(keys) != primary.client().pfcount(keys)) {
      throw new IOException(replica.name() + " differs from its primary");
    }
  }

  private static <T> double median(List<T> rounds, ToDoubleFunction<T> figure) {
    return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
  }

  private static <T> void compare(
      Report report,
      String work,
      String unit,
      Map<String, T> results,
      ToDoubleFunction<T> figure,
      double target) {
    Map<String, Double> peers = new HashMap<>();
    results.forEach((name, result) -> peers.put(name, figure.applyAsDouble(result)));
    report.compare(work, unit, peers.remove(Contender.OURS), peers, target);
  }
}
