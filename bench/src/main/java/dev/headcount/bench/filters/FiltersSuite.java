package dev.headcount.bench.filters;

import static dev.headcount.bench.filters.BloomOperations.ERROR;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Funnels;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingOutputStream;
import dev.headcount.bench.Jmh;
import dev.headcount.bench.Programs;
import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.sketch.BloomFilter;
import dev.headcount.testkit.Prerequisites;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.openjdk.jmh.runner.RunnerException;

/** "Seen it before?" and "how often?", in the library and on the command line. */
public final class FiltersSuite {
  private static final int MILLION = 1_000_000;
  private static final String SINGLY = "Headcount";
  private static final String ARRAYS = "Headcount-arrays";

  private FiltersSuite() {}

  public static Suite create() {
    return new Suite(
        "filters",
        new Suite.Part("bloom", FiltersSuite::bloom),
        new Suite.Part(
            "bloom-large", report -> bloomSpeed(report, 100, "integers", SINGLY, ARRAYS)),
        new Suite.Part("false-positives", FiltersSuite::falsePositives),
        new Suite.Part("count-min", FiltersSuite::countMin),
        new Suite.Part("dedupe", Commands::dedupe),
        new Suite.Part("dedupe-few", Commands::dedupeFew),
        new Suite.Part("top", Commands::top));
  }

  private static void bloom(Report report) throws IOException, InterruptedException {
    bloomSpeed(report, 1, "integers", SINGLY);
    bloomSpeed(report, 1, "texts", SINGLY);
    var guava = new CountingOutputStream(ByteStreams.nullOutputStream());
    com.google.common.hash.BloomFilter.create(Funnels.longFunnel(), MILLION, ERROR).writeTo(guava);
    long dataSketches = BloomFilterBuilder.createByAccuracy(MILLION, ERROR).getCapacity();
    report.compare(
        "Bloom size at 1%, able to grow",
        "bits a value",
        8.0 * BloomFilter.create(MILLION, ERROR).memoryBytes() / MILLION,
        Map.of(
            "Guava", 8.0 * guava.getCount() / MILLION,
            "DataSketches", (double) dataSketches / MILLION),
        1 / 1.25);
  }

  private static void bloomSpeed(Report report, int millions, String type, String... libraries)
      throws IOException, InterruptedException {
    double[] guava = bloomNanos("Guava", type, millions);
    double[] dataSketches = bloomNanos("DataSketches", type, millions);
    List<String> operations = List.of("add", "lookup of a member", "lookup of a stranger");
    for (String library : libraries) {
      double[] ours = bloomNanos(library, type, millions);
      String how = library.equals(ARRAYS) ? " in arrays" : "";
      for (int i = 0; i < operations.size(); i++) {
        report.compare(
            "Bloom " + operations.get(i) + ", " + millions + "M " + type + how,
            "ns",
            ours[i],
            Map.of("Guava", guava[i], "DataSketches", dataSketches[i]),
            2);
      }
    }
  }

  private static double[] bloomNanos(String library, String type, int millions)
      throws IOException, InterruptedException {
    List<String> command =
        List.of(
            Prerequisites.java(),
            "-cp",
            System.getProperty("java.class.path"),
            BloomOperations.class.getName(),
            library,
            type,
            String.valueOf(millions * MILLION));
    return Arrays.stream(Programs.time(command, 1).output().split(" "))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  private static void falsePositives(Report report) {
    long missed = 0;
    for (double error : new double[] {0.01, 0.0001}) {
      missed += falsePositives(report, "full", BloomFilter.create(MILLION, error, 0), MILLION);
      missed +=
          falsePositives(report, "grown 1,000-fold", BloomFilter.create(1000, error), MILLION);
    }
    report.limit("Bloom false negatives in those four", "values", (double) missed, 0);
  }

  /** Reports the false positives, and returns the false negatives. */
  private static long falsePositives(Report report, String state, BloomFilter filter, int values) {
    int strangers = 5 * MILLION;
    LongStream.range(0, values).forEach(filter::add);
    long passed = LongStream.range(values, values + strangers).filter(filter::mightContain).count();
    report.limit(
        "Bloom false positives at " + Report.figure(100 * filter.error()) + "%, " + state,
        "%",
        100.0 * passed / strangers,
        100 * filter.error());
    return values - LongStream.range(0, values).filter(filter::mightContain).count();
  }

  private static void countMin(Report report) throws RunnerException {
    Map<String, Double> nanos = Jmh.nanos(CountMinUpdates.class, ".*");
    countMin(report, "text", nanos, "text", "text");
    countMin(report, "integer", nanos, "integer", "integer");
    countMin(report, "integers by addAll", nanos, "array", "integer");
  }

  private static void countMin(
      Report report, String work, Map<String, Double> nanos, String ours, String theirs) {
    report.compare(
        "Count-Min update, 2,000 × 7, " + work,
        "ns",
        requireNonNull(nanos.get(ours + "Headcount")),
        Map.of(
            "Spark", requireNonNull(nanos.get(theirs + "Spark")),
            "stream-lib", requireNonNull(nanos.get(theirs + "StreamLib"))),
        2);
  }
}
