package dev.headcount.bench.library;

import static dev.headcount.bench.Report.NO_TARGET;

import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.bench.pcsa.PcsaSuite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** HyperLogLog against hash4j (the better of its HyperLogLog and UltraLogLog) and DataSketches. */
public final class LibrarySuite {
  private static final Map<String, String> EMPTY = Map.of();
  private static final Map<String, String> FULL = Map.of("before", "20000000");

  private LibrarySuite() {}

  public static Suite create() {
    return new Suite(
        "library",
        new Suite.Part("union", LibrarySuite::union),
        new Suite.Part("hash", LibrarySuite::hashes),
        new Suite.Part("bytes", LibrarySuite::bytes),
        new Suite.Part("text", LibrarySuite::text),
        new Suite.Part("threads", LibrarySuite::threads),
        new Suite.Part("corners", LibrarySuite::corners));
  }

  private static void union(Report report) throws RunnerException {
    read("union", Map.of()).compare(report, "union of 30 dense sketches, with its estimate", 30);
    read("estimate", Map.of()).compare(report, "estimate after an add", 10);
  }

  private static void hashes(Report report) throws RunnerException {
    for (Map<String, String> start : List.of(FULL, EMPTY)) {
      Race race = add("hash", start);
      race.compare(report, "add a ready hash" + describe(start), 2);
      race.withOurs(add("batch", start)).compare(report, "the same from an array", 2);
    }
  }

  private static void bytes(Report report) throws RunnerException {
    for (Map<String, String> start : List.of(FULL, EMPTY)) {
      add("bytes", start).compare(report, "add 8 bytes" + describe(start), 2);
    }
  }

  private static void text(Report report) throws RunnerException {
    for (Map<String, String> start : List.of(FULL, EMPTY)) {
      compareText(report, "add a 15-character String" + describe(start), add("string", start));
      var digitsOnly = new HashMap<>(start);
      digitsOnly.put("prefix", "");
      Race digits = add("string", digitsOnly).withOurs(add("long", start));
      compareText(report, "add a 10-digit long" + describe(start), digits);
    }
  }

  private static void compareText(Report report, String work, Race race) {
    report.compare(work, "ns", race.ours(), race.peer("DataSketches"), 2);
    report.compare("the same", "ns", race.ours(), race.peer("hash4j"), 1);
  }

  private static void threads(Report report) throws RunnerException {
    for (int threads : new int[] {1, Runtime.getRuntime().availableProcessors()}) {
      Race.run(SharedBenchmark.class, "add", options -> options.threads(threads))
          .compare(report, "add to a shared sketch, threads: " + threads, NO_TARGET);
    }
  }

  /** Inputs that nothing was tuned to. */
  private static void corners(Report report) throws RunnerException {
    add("string", Map.of("prefix", "https://example.com/" + "a/".repeat(45)))
        .compare(report, "add a 120-character String", NO_TARGET);
    add("string", Map.of("prefix", "訪問者-é-")).compare(report, "add a non-ASCII String", NO_TARGET);
    for (String precision : new String[] {"10", "18"}) {
      Map<String, String> params = Map.of("precision", precision);
      add("bytes", params).compare(report, "add 8 bytes, precision " + precision, NO_TARGET);
      read("union", params).compare(report, "union of 30, precision " + precision, NO_TARGET);
    }
    read("union", Map.of("smallest", "10"))
        .compare(report, "union of 30, tiny to large", NO_TARGET);
    read("union", Map.of("smallest", "5", "largest", "50"))
        .compare(report, "union of 30 tiny sketches", NO_TARGET);
    if (!PcsaSuite.PEERS_CAN_SAVE) {
      System.err.println("skipped: DataSketches 6.2 cannot save a sketch on this JDK");
      return;
    }
    read("write", Map.of()).compare(report, "write a full sketch", NO_TARGET);
    read("read", Map.of()).compare(report, "read a full sketch", NO_TARGET);
  }

  private static String describe(Map<String, String> start) {
    return start.isEmpty() ? ", to an empty sketch" : ", after 20 million others";
  }

  private static Race add(String work, Map<String, String> params) throws RunnerException {
    return Race.run(AddBenchmark.class, work, Race.with(params));
  }

  private static Race read(String work, Map<String, String> params) throws RunnerException {
    return Race.run(ReadBenchmark.class, work, Race.with(params));
  }
}
