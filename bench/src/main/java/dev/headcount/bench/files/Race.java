package dev.headcount.bench.files;

import static dev.headcount.bench.Programs.RUNS;
import static dev.headcount.bench.Report.figure;

import dev.headcount.bench.Jvm;
import dev.headcount.bench.Programs;
import dev.headcount.bench.Programs.Timing;
import dev.headcount.bench.Report;
import dev.headcount.testkit.Prerequisites;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Times Polars, DuckDB and Headcount on each JVM, checks their answers, and prints a row. */
final class Race {

  private static final int SHORT_RUNS = 11;

  /** A peer that takes this many times as long as the other is not run again. */
  private static final double OUT_OF_THE_RACE = 1.3;

  private final List<Jvm> jvms = new ArrayList<>();

  /**
   * What Headcount should reach.
   *
   * @param ratio the faster peer's time over ours
   * @param megabytes our peak memory at most
   */
  record Target(double ratio, double megabytes) {
    static final double ANY_MEMORY = Double.POSITIVE_INFINITY;
    static final double DUCKDB_MEMORY = -1;
    static final Target NONE = times(Report.NO_TARGET);

    static Target times(double ratio) {
      return new Target(ratio, ANY_MEMORY);
    }
  }

  /** One program's runs. Its first answer is checked. */
  private record Entrant(List<String> command, Consumer<Answer> check, List<Timing> runs) {
    Entrant(List<String> command, Consumer<Answer> check) {
      this(command, check, new ArrayList<>());
    }

    void run() throws IOException, InterruptedException {
      Path out = Files.createTempFile("bench", ".csv");
      try {
        runs.add(Programs.time(command, out));
        if (runs.size() == 1) {
          check.accept(Answer.read(out));
        }
      } finally {
        Files.delete(out);
      }
    }

    double seconds() {
      return Programs.median(runs).seconds();
    }

    double megabytes() {
      return Programs.median(runs).peakMegabytes();
    }

    String cost() {
      return figure(seconds()) + " s, " + figure(megabytes()) + " MB";
    }
  }

  /** The programs take turns, so that a slow spell of the machine falls on all of them. */
  void run(Report report, String work, Query query, Target target)
      throws IOException, InterruptedException {
    Answer truth = Answer.truth(query);
    var polars = new Entrant(query.polars(), it -> it.checkPeer("Polars", truth, query.isExact()));
    var duckDb = new Entrant(query.duckDb(), it -> it.checkPeer("DuckDB", truth, query.isExact()));
    List<Entrant> ours =
        jvms().stream()
            .map(jvm -> new Entrant(jvm.run(query.headcount()), it -> it.checkOurs(truth)))
            .toList();
    cache(query.input());
    for (int run = 0; run < RUNS; run++) {
      if (run == 0 || polars.seconds() < OUT_OF_THE_RACE * duckDb.seconds()) {
        polars.run();
      }
      if (run == 0 || duckDb.seconds() < OUT_OF_THE_RACE * polars.seconds()) {
        duckDb.run();
      }
      for (Entrant entrant : ours) {
        entrant.run();
      }
    }

    double best = Math.min(polars.seconds(), duckDb.seconds());
    double megabytes =
        target.megabytes == Target.DUCKDB_MEMORY ? duckDb.megabytes() : target.megabytes;
    var cells = new ArrayList<>(List.of(work, polars.cost(), duckDb.cost()));
    for (Entrant entrant : ours) {
      double ratio = best / entrant.seconds();
      boolean met = ratio >= target.ratio && entrant.megabytes() <= megabytes;
      cells.add(Report.verdict(entrant.cost() + ": " + figure(ratio) + "x", met));
    }
    cells.add(
        (target.ratio == Report.NO_TARGET ? "" : figure(target.ratio) + "x")
            + (megabytes == Target.ANY_MEMORY ? "" : " in " + figure(megabytes) + " MB"));
    print(report, cells);
  }

  /**
   * Times a plain count that is mostly starting up, in units of a Java program that prints one
   * word.
   */
  void runShort(Report report, String work, Query query, double helloWorlds)
      throws IOException, InterruptedException {
    var cells = new ArrayList<>(List.of(work));
    for (List<String> peer : List.of(query.polars(), query.duckDb())) {
      cells.add(figure(Programs.time(peer, RUNS).seconds()) + " s");
    }
    List<String> plain = Programs.headcount("count", query.input());
    Path classes = Prerequisites.projectRoot().resolve("bench/target/classes");
    for (Jvm jvm : jvms()) {
      double hello = Programs.time(jvm.runPlain(classes, Hello.class), SHORT_RUNS).seconds();
      double ours = Programs.time(jvm.run(plain), SHORT_RUNS).seconds();
      String cost = figure(ours) + " s: " + figure(ours / hello) + " hello-worlds";
      cells.add(Report.verdict(cost, ours / hello <= helloWorlds));
    }
    cells.add(figure(helloWorlds) + " hello-worlds");
    print(report, cells);
  }

  private void print(Report report, List<String> cells) {
    var header = new ArrayList<>(List.of("work", "Polars", "DuckDB"));
    jvms.forEach(jvm -> header.add(jvm.name()));
    header.add("target");
    report.row(header, cells.toArray(String[]::new));
  }

  private List<Jvm> jvms() throws IOException, InterruptedException {
    if (jvms.isEmpty()) {
      jvms.addAll(Jvm.chosen());
    }
    return jvms;
  }

  /** Brings the input into memory, so that whoever runs first does not wait for the disk. */
  private static void cache(Path input) throws IOException {
    for (Path file : Scan.files(input)) {
      Files.copy(file, OutputStream.nullOutputStream());
    }
  }
}
