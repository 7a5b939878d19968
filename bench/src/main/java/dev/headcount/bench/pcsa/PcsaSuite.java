package dev.headcount.bench.pcsa;

import static dev.headcount.bench.Report.NO_TARGET;

import dev.headcount.bench.Jmh;
import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.runner.RunnerException;

/** PCSA against DataSketches' CPC and Theta and against Redis's value. Only speed is timed. */
public final class PcsaSuite {
  /** DataSketches 6.2 refuses to save or open a sketch on a JDK after 21. */
  public static final boolean PEERS_CAN_SAVE = Runtime.version().feature() <= 21;

  /** Writing and reading may take three times as long as CPC's. */
  private static final double A_THIRD = 1.0 / 3;

  private PcsaSuite() {}

  public static Suite create() {
    return new Suite(
        "pcsa",
        new Suite.Part("speed", PcsaSuite::speed),
        new Suite.Part("saving", needingPeersBytes(PcsaSuite::saving)),
        new Suite.Part("corners", needingPeersBytes(PcsaSuite::corners)),
        new Suite.Part("efficiency", needingPeersBytes(Sizes::efficiency)),
        new Suite.Part("redis", Sizes::againstRedis),
        new Suite.Part("choices", Sizes::choices),
        new Suite.Part("bitmaps", Sizes::bitmaps),
        new Suite.Part("overlap", needingPeersBytes(Overlaps::errors)),
        new Suite.Part("coverage", Overlaps::coverage));
  }

  private static Suite.Body needingPeersBytes(Suite.Body body) {
    return PEERS_CAN_SAVE
        ? body
        : report -> System.err.println("pcsa: skipped a part, as DataSketches needs JDK 17 or 21");
  }

  private static void speed(Report report) throws RunnerException {
    Map<String, Double> nanos = Jmh.nanos(PcsaBenchmark.class, "(long|string|union).*");
    compare(report, "add a 10-digit long", nanos, "long", 1);
    compare(report, "add a 15-character String", nanos, "string", 1);
    compare(report, "union of 30, with its estimate", nanos, "union", 10);
  }

  private static void saving(Report report) throws RunnerException {
    Map<String, Double> nanos = Jmh.nanos(PcsaBenchmark.class, "(write|read).*");
    compare(report, "write", nanos, "write", A_THIRD);
    compare(report, "read", nanos, "read", A_THIRD);
  }

  /** Settings that nothing was tuned to. */
  private static void corners(Report report) throws RunnerException {
    for (String[] corner : new String[][] {{"13", "1000"}, {"17", "600000"}}) {
      Map<String, Double> nanos =
          Jmh.nanos(
              PcsaBenchmark.class,
              "(union|write|read).*",
              options -> options.param("precision", corner[0]).param("count", corner[1]));
      for (String work : new String[] {"union", "write", "read"}) {
        String name = work + ", precision " + corner[0] + ", " + corner[1] + " values";
        compare(report, name, nanos, work, NO_TARGET);
      }
    }
  }

  private static void compare(
      Report report, String name, Map<String, Double> nanos, String work, double target) {
    Map<String, Double> peers = Map.of("CPC", get(nanos, work + "Cpc"));
    report.compare(name, "ns", get(nanos, work + "Ours"), peers, target);
  }

  private static double get(Map<String, Double> nanos, String method) {
    return Objects.requireNonNull(nanos.get(method));
  }
}
