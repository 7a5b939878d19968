package dev.headcount.bench.server;

import static dev.headcount.bench.Report.figure;

import dev.headcount.bench.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Gives the same loads to all three servers in turn, and compares their CPU time per command. */
final class Race implements AutoCloseable {
  private static final int ROUNDS = 3;
  private static final Duration WARM_UP = Duration.ofSeconds(3);
  private static final List<String> DETAILS =
      List.of(
          "work (Headcount / Redis / Valkey)",
          "thousands a second",
          "p99, ms",
          "`always`: CPU, µs",
          "`always`: thousands a second",
          "`always`: p99, ms");

  private record Result(double micros, Load.Outcome seen) {}

  private final Report report;
  private final List<Contender> servers = new ArrayList<>();
  private final List<String[]> details = new ArrayList<>();

  Race(Report report) {
    this.report = report;
  }

  /** Each round starts from these keys. The median round counts. */
  void run(String work, Keys keys, Load load, int commands, double target)
      throws IOException, InterruptedException {
    while (servers.size() < Contender.NAMES.size()) {
      servers.add(new Contender(Contender.NAMES.get(servers.size())));
    }
    // Until the JIT, whose threads are counted too, has compiled this work.
    long warmUp = WARM_UP.toNanos() * (details.isEmpty() ? 2 : 1);
    for (long start = System.nanoTime(); System.nanoTime() - start < warmUp; ) {
      measure(servers.get(0), keys, load, commands);
    }
    Map<String, List<Result>> rounds = new LinkedHashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (Contender server : servers) {
        rounds
            .computeIfAbsent(server.name(), name -> new ArrayList<>())
            .add(measure(server, keys, load, commands));
      }
    }
    List<Result> medians = rounds.values().stream().map(Race::median).toList();
    var peers = Map.of("Redis", medians.get(1).micros(), "Valkey", medians.get(2).micros());
    report.compare(work, "µs", medians.get(0).micros(), peers, target);

    List<Result> synced = new ArrayList<>();
    for (Contender server : servers) {
      server.client().configSet("appendfsync", "always");
      synced.add(measure(server, keys, load, commands / 2));
      server.client().configSet("appendfsync", "everysec");
    }
    details.add(
        new String[] {
          work,
          cell(medians, result -> result.seen().perSecond() / 1000),
          cell(medians, result -> result.seen().p99Millis()),
          cell(synced, Result::micros),
          cell(synced, result -> result.seen().perSecond() / 1000),
          cell(synced, result -> result.seen().p99Millis())
        });
  }

  /** Prints what the clients saw, and stops the servers. */
  @Override
  public void close() throws IOException {
    details.forEach(cells -> report.row(DETAILS, cells));
    for (Contender server : servers) {
      server.close();
    }
  }

  private static Result measure(Contender server, Keys keys, Load load, int commands)
      throws IOException, InterruptedException {
    keys.load(server.client(), keys.values().size());
    var before = server.threadNanos();
    Load.Outcome seen = load.send(server.port(), commands);
    return new Result(server.nanosSince(before) / 1e3 / commands, seen);
  }

  private static Result median(List<Result> results) {
    return results.stream()
        .sorted(Comparator.comparingDouble(Result::micros))
        .toList()
        .get(results.size() / 2);
  }

  private static String cell(List<Result> results, ToDoubleFunction<Result> value) {
    return results.stream()
        .map(result -> figure(value.applyAsDouble(result)))
        .collect(Collectors.joining(" / "));
  }
}
