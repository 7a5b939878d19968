package dev.headcount.bench.interop;

import static dev.headcount.bench.Programs.RUNS;
import static dev.headcount.bench.Programs.headcount;
import static dev.headcount.bench.Report.figure;

import dev.headcount.bench.Programs;
import dev.headcount.bench.Programs.Timing;
import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.bench.files.Datasets;
import dev.headcount.bench.files.ParquetDatasets;
import dev.headcount.interop.ForeignUnion;
import dev.headcount.interop.SketchSystem;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.apache.datasketches.hll.TgtHllType;

/** Merging other systems' stored sketches, and counting files with their hashes. */
public final class InteropSuite {

  private static final int SKETCHES = 10_000;

  /** So many differ. The others are copies, each in its own place in memory. */
  private static final int DIFFERENT = 200;

  private static final int MOST_VALUES = 60_000;

  /** Both sides get as many rounds to warm up, and as many again that count. */
  private static final int ROUNDS = 5;

  private static final String IDS =
      "SELECT (hash(i) % 20000000)::BIGINT AS id, 'user' || id AS name FROM range(40000000) AS rows(i)";

  private InteropSuite() {}

  public static Suite create() {
    return new Suite(
        "interop",
        new Suite.Part(
            "datasketches",
            report -> merge(report, "8 bits, ", Library.dataSketches(TgtHllType.HLL_8))),
        new Suite.Part(
            "datasketches-4",
            report -> merge(report, "4 bits, ", Library.dataSketches(TgtHllType.HLL_4))),
        new Suite.Part("postgres", report -> merge(report, "", Library.javaHll())),
        new Suite.Part("trino", report -> merge(report, "", Library.airlift())),
        new Suite.Part("bigquery", report -> merge(report, "", Library.zetaSketch())),
        new Suite.Part(
            "csv",
            report -> count(report, "text in a 1 GB CSV", Datasets.csv(1), "user", List.of())),
        new Suite.Part(
            "csv-integers",
            report ->
                count(
                    report,
                    "integers in a 1 GB CSV",
                    Datasets.csv(1),
                    "id",
                    List.of("--as", "bigint"))),
        new Suite.Part(
            "parquet",
            report -> count(report, "text in 40 million Parquet rows", ids(), "name", List.of())),
        new Suite.Part(
            "parquet-integers",
            report ->
                count(report, "integers in 40 million Parquet rows", ids(), "id", List.of())));
  }

  private static Path ids() throws IOException {
    return ParquetDatasets.copy("ids.parquet", IDS, "FORMAT parquet");
  }

  private static void merge(Report report, String form, Library library) {
    ToDoubleFunction<List<byte[]>> headcount =
        stored -> {
          var union = new ForeignUnion(library.system());
          stored.forEach(union::add);
          return (double) union.toSketch().estimate().value();
        };
    for (boolean areFull : List.of(true, false)) {
      List<byte[]> stored = stored(library, areFull);
      double expected = library.union().applyAsDouble(stored);
      report.compare(
          "10,000 sketches: %s, %s%s"
              .formatted(library.system().title(), form, areFull ? "full" : "of all sizes"),
          "ms",
          millis(headcount, stored, expected),
          Map.of(library.name(), millis(library.union(), stored, expected)),
          5);
    }
  }

  /** Sketches of all sizes have from 1 to the most values, evenly on a logarithmic scale. */
  private static List<byte[]> stored(Library library, boolean areFull) {
    var random = new SplittableRandom(1);
    List<byte[]> stored = new ArrayList<>();
    for (int i = 0; i < DIFFERENT; i++) {
      long size = areFull ? MOST_VALUES : (long) Math.pow(MOST_VALUES, random.nextDouble());
      stored.addAll(
          Collections.nCopies(SKETCHES / DIFFERENT, library.writer().apply(random.longs(size))));
    }
    Collections.shuffle(stored, new Random(1));
    stored.replaceAll(byte[]::clone);
    return stored;
  }

  private static double millis(
      ToDoubleFunction<List<byte[]>> union, List<byte[]> stored, double expected) {
    double[] times = new double[2 * ROUNDS];
    for (int round = 0; round < times.length; round++) {
      long start = System.nanoTime();
      double estimate = union.applyAsDouble(stored);
      times[round] = (System.nanoTime() - start) / 1e6;
      checkNear(estimate, expected, 0.01);
    }
    Arrays.sort(times, ROUNDS, times.length);
    return times[ROUNDS + ROUNDS / 2];
  }

  /** The hashes take turns, so that each meets the same state of the machine. */
  private static void count(Report report, String what, Path file, String column, List<String> type)
      throws IOException, InterruptedException {
    Files.copy(file, OutputStream.nullOutputStream());
    Map<String, List<Timing>> timings = new LinkedHashMap<>();
    for (int run = 0; run < RUNS; run++) {
      List<String> plain = headcount("count", file, "--column", column);
      timings.computeIfAbsent("", unused -> new ArrayList<>()).add(Programs.time(plain, 1));
      for (SketchSystem system : SketchSystem.values()) {
        List<String> command = new ArrayList<>(plain);
        command.addAll(List.of("--sketch", system.label()));
        command.addAll(type);
        timings
            .computeIfAbsent(system.label(), unused -> new ArrayList<>())
            .add(Programs.time(command, 1));
      }
    }
    Timing own = Programs.median(timings.remove(""));
    timings.forEach(
        (system, runs) -> {
          Timing run = Programs.median(runs);
          checkNear(Double.parseDouble(run.output()), Double.parseDouble(own.output()), 0.1);
          String work =
              "%s, %s: %s s against %s"
                  .formatted(what, system, figure(run.seconds()), figure(own.seconds()));
          report.limit(work, "times ours", run.seconds() / own.seconds(), 1.3);
        });
  }

  private static void checkNear(double estimate, double expected, double share) {
    if (Math.abs(estimate / expected - 1) > share) {
      throw new IllegalStateException(
          "estimated " + estimate + " where " + expected + " was expected");
    }
  }
}
