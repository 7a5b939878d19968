package dev.headcount.bench.server;

import static dev.headcount.bench.Programs.RUNS;
import static dev.headcount.bench.Report.figure;

import dev.headcount.bench.Jvm;
import dev.headcount.bench.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Gives the same loads in turn to Redis, Valkey and Headcount on each chosen JVM, and compares
 * their CPU time per command.
 */
final class Race implements AutoCloseable {
  private static final List<String> PEERS = List.of("Redis", "Valkey");
  private static final Duration MAX_WARM_UP = Duration.ofSeconds(12);

  /** A server is warm once the JIT, whose threads are counted too, takes less of a round. */
  private static final double WARM_COMPILER_SHARE = 0.03;

  private record Result(double micros, Load.Outcome seen) {}

  private final Report report;
  private final List<String> names = new ArrayList<>(PEERS);
  private final List<Contender> servers = new ArrayList<>();
  private final List<String[]> seen = new ArrayList<>();

  Race(Report report) {
    this.report = report;
  }

  /** Sets {@code appendfsync} on every server, which starts with {@code everysec}. */
  void setSync(String policy) throws IOException, InterruptedException {
    servers().forEach(server -> server.client().configSet("appendfsync", policy));
  }

  /** Each round starts from these keys. The median round counts. */
  void run(String work, Setup keys, Load load, int commands, double target)
      throws IOException, InterruptedException {
    List<List<Result>> results = new ArrayList<>();
    for (Contender server : servers()) {
      if (server.name().equals(Contender.OURS)) {
        warmUp(server, keys, load, commands);
      }
      results.add(new ArrayList<>());
    }
    for (int round = 0; round < RUNS; round++) {
      for (int i = 0; i < servers.size(); i++) {
        keys.load(servers.get(i).client());
        results.get(i).add(measure(servers.get(i), load, commands));
      }
    }
    printCosts(work, medians(results, Result::micros), target);
    double[] rates = medians(results, result -> result.seen().perSecond() / 1000);
    double[] waits = medians(results, result -> result.seen().p99Millis());
    var cells = new ArrayList<>(List.of(work));
    for (int i = 0; i < servers.size(); i++) {
      cells.add(figure(rates[i]) + "; " + figure(waits[i]));
    }
    seen.add(cells.toArray(String[]::new));
  }

  /** Prints what the clients saw, and stops the servers. */
  @Override
  public void close() throws IOException {
    seen.forEach(cells -> report.row(header("thousands a second; p99 in ms"), cells));
    for (Contender server : servers) {
      server.close();
    }
  }

  private List<Contender> servers() throws IOException, InterruptedException {
    if (servers.isEmpty()) {
      for (String peer : PEERS) {
        servers.add(new Contender(peer));
      }
      for (Jvm jvm : Jvm.chosen()) {
        servers.add(new Contender(jvm));
        names.add(jvm.name());
      }
    }
    return servers;
  }

  private void printCosts(String work, double[] micros, double target) {
    double best = Arrays.stream(micros, 0, PEERS.size()).min().orElseThrow();
    var cells = new ArrayList<>(List.of(work));
    for (int i = 0; i < micros.length; i++) {
      String cost = figure(micros[i]);
      double ratio = best / micros[i];
      cells.add(
          i < PEERS.size()
              ? cost
              : Report.verdict(cost + ": " + figure(ratio) + "x", ratio >= target));
    }
    cells.add(target == Report.NO_TARGET ? "" : figure(target) + "x");
    List<String> header = header("µs of CPU a command");
    header.add("target");
    report.row(header, cells.toArray(String[]::new));
  }

  private List<String> header(String title) {
    var header = new ArrayList<>(List.of(title));
    header.addAll(names);
    return header;
  }

  private static void warmUp(Contender server, Setup keys, Load load, int commands)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    for (int round = 0; round < 2 || System.nanoTime() - start < MAX_WARM_UP.toNanos(); round++) {
      keys.load(server.client());
      long before = server.compilerNanos();
      double nanos = measure(server, load, commands).micros() * 1e3 * commands;
      // The first round may end before the JIT has been asked for anything.
      if (round > 0 && server.compilerNanos() - before < WARM_COMPILER_SHARE * nanos) {
        return;
      }
    }
  }

  private static Result measure(Contender server, Load load, int commands)
      throws IOException, InterruptedException {
    var before = server.threadNanos();
    Load.Outcome seen = load.send(server.port(), commands);
    return new Result(server.nanosSince(before) / 1e3 / commands, seen);
  }

  /** For each server, the median of its rounds. */
  private static double[] medians(List<List<Result>> results, ToDoubleFunction<Result> figure) {
    return results.stream()
        .mapToDouble(rounds -> rounds.stream().mapToDouble(figure).sorted().toArray()[RUNS / 2])
        .toArray();
  }
}
