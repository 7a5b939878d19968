package dev.headcount.bench.library;

import dev.headcount.bench.Jmh;
import dev.headcount.bench.Report;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** The nanoseconds that we and each peer take for one piece of work. */
record Race(double ours, Map<String, Double> peers) {
  /** Runs the methods whose names start with {@code work}, and keeps each peer's best. */
  static Race run(Class<?> type, String work, UnaryOperator<ChainedOptionsBuilder> changes)
      throws RunnerException {
    Map<String, Double> best = new HashMap<>();
    Jmh.nanos(type, work + "[A-Z].*", changes)
        .forEach(
            (method, nanos) -> {
              String who = method.substring(work.length());
              best.merge(who.startsWith("Hash4j") ? "hash4j" : who, nanos, Math::min);
            });
    return new Race(Objects.requireNonNull(best.remove("Ours")), best);
  }

  static UnaryOperator<ChainedOptionsBuilder> with(Map<String, String> params) {
    return options -> {
      params.forEach(options::param);
      return options;
    };
  }

  /** The same peers against another way of ours. */
  Race withOurs(Race other) {
    return new Race(other.ours, peers);
  }

  Map<String, Double> peer(String name) {
    return Map.of(name, Objects.requireNonNull(peers.get(name)));
  }

  void compare(Report report, String work, double target) {
    report.compare(work, "ns", ours, peers, target);
  }
}
