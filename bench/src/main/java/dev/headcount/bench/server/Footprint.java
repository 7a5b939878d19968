package dev.headcount.bench.server;

import dev.headcount.bench.Report;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import redis.clients.jedis.Pipeline;

/** Memory, and the time to start. */
final class Footprint {
  private static final List<String> NAMES = List.of(Contender.OURS, "Redis");
  private static final int DENSE_KEYS = 100_000;

  private final Map<String, Row> rows = new LinkedHashMap<>();

  private record Row(String unit, double target, Map<String, Double> figures) {}

  private Footprint() {}

  static void ofSmallKeys(Report report) throws IOException, InterruptedException {
    var footprint = new Footprint();
    Keys dense = Keys.sized(5000, 50_000);
    for (String name : NAMES) {
      try (var server = new Contender(name)) {
        footprint.note(server, "start, empty", "s", Report.NO_TARGET, server.startSeconds());
        footprint.firstUnions(server, dense);
        for (int elements : new int[] {1, 10, 50, 100, 1000}) {
          footprint.smallKeys(server, elements);
        }
      }
    }
    footprint.print(report);
  }

  static void ofDenseKeys(Report report) throws IOException, InterruptedException {
    var footprint = new Footprint();
    Keys dense = Keys.sized(5000, 1_000_000);
    long largest = 0;
    for (String name : NAMES) {
      try (var server = new Contender(name)) {
        dense.load(server.client(), DENSE_KEYS);
        footprint.note(
            server,
            "memory of a dense key",
            "B",
            Report.NO_TARGET,
            (double) server.keyBytes() / DENSE_KEYS);
        for (int key = 0; key < Keys.COUNT && name.equals(Contender.OURS); key++) {
          server
              .client()
              .pfadd(
                  Keys.name(key),
                  IntStream.range(0, 200).mapToObj(Keys::name).toArray(String[]::new));
          largest = Math.max(largest, server.client().memoryUsage(Keys.name(key)));
        }
        footprint.note(
            server,
            "peak resident size, 100,000 dense keys",
            "MB",
            1,
            server.peakResidentMegabytes());
        server.restart();
        footprint.note(
            server, "restart, 100,000 dense keys", "s", Report.NO_TARGET, server.startSeconds());
      }
    }
    footprint.print(report);
    report.limit("the largest of 1,000 dense keys", "B", (double) largest, 8700);
  }

  private void firstUnions(Contender server, Keys keys) {
    keys.load(server.client(), Keys.COUNT);
    long start = System.nanoTime();
    for (int union = 0; union < 1000; union++) {
      server
          .client()
          .pfcount(
              Keys.name(union),
              Keys.name(union * 7 % Keys.COUNT),
              Keys.name(union * 31 % Keys.COUNT));
    }
    note(
        server,
        "the first 1,000 unions of 3 dense keys",
        "ms",
        Report.NO_TARGET,
        (System.nanoTime() - start) / 1e6);
  }

  private void smallKeys(Contender server, int elements) {
    int keys = Math.min(50_000, 1_000_000 / elements);
    server.client().flushAll();
    long before = server.keyBytes();
    try (Pipeline pipeline = server.client().pipelined()) {
      for (int key = 0; key < keys; key++) {
        pipeline.pfadd(
            Keys.name(key),
            IntStream.range(key, key + elements)
                .mapToObj(Integer::toString)
                .toArray(String[]::new));
      }
    }
    double bytes = (double) server.keyBytes() - before;
    note(server, "memory of a key of " + elements, "B", 1, bytes / keys);
  }

  private void note(Contender server, String work, String unit, double target, double figure) {
    rows.computeIfAbsent(work, name -> new Row(unit, target, new HashMap<>()))
        .figures()
        .put(server.name(), figure);
  }

  private void print(Report report) {
    rows.forEach(
        (work, row) -> {
          var peers = new HashMap<>(row.figures());
          report.compare(work, row.unit(), peers.remove(Contender.OURS), peers, row.target());
        });
  }
}
