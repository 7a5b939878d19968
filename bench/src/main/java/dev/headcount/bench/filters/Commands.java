package dev.headcount.bench.filters;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headcount.bench.Inputs;
import dev.headcount.bench.Programs;
import dev.headcount.bench.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** {@code dedupe} and {@code top} as whole processes, on 1 GB each. */
final class Commands {
  private static final long GIGABYTE = 1_000_000_000;
  private static final String AWK_PROGRAM = "!s[$0]++";

  private Commands() {}

  /** 14M addresses of 70 bytes, of which 7.5M are distinct. */
  static void dedupe(Report report) throws IOException, InterruptedException {
    Path file =
        lines(
            "dedupe-urls.txt",
            "https://www.example.org/catalogue/products/details?language=en&id=",
            random -> random.nextLong(10_000_000));
    dedupe(report, "dedupe, 1 GB of URLs, half of them unique", file);
  }

  /** The case that suits awk: its table stays in the cache. */
  static void dedupeFew(Report report) throws IOException, InterruptedException {
    Path file = lines("dedupe-few.txt", "visitor-number-", random -> random.nextLong(10_000));
    dedupe(report, "dedupe, 1 GB of 10,000 short lines", file);
  }

  /** Value n of ten million is about as frequent as 1/n, so the true top ten are 1 to 10. */
  static void top(Report report) throws IOException, InterruptedException {
    String prefix = "/catalogue/items/";
    Path file =
        lines("top-skewed.txt", prefix, random -> (long) Math.pow(1e7, random.nextDouble()));
    var ours = Programs.time(Programs.headcount("top", "--output", "csv", file), 3);
    String query =
        "SELECT approx_top_k(v, 10) FROM read_csv('%s', header=false, auto_detect=false, columns={'v':'VARCHAR'})"
            .formatted(file);
    var duckDb = Programs.time(Programs.peer("duckdb", "-c", query), 1);
    String work = "top, 1 GB of skewed values";
    report.compare(work, "s", ours.seconds(), Map.of("DuckDB", duckDb.seconds()), 2);
    List<String> rows = ours.output().lines().toList();
    long wrong =
        IntStream.rangeClosed(1, 10).filter(n -> !rows.get(n).startsWith(prefix + n + ",")).count();
    report.limit(work + ": out of place in the top ten", "values", (double) wrong, 0);
  }

  private static void dedupe(Report report, String work, Path file)
      throws IOException, InterruptedException {
    var ours = Programs.time(Programs.headcount("dedupe", file), 3);
    var gawk = Programs.time(Programs.peer("gawk", AWK_PROGRAM, file), 1);
    if (!ours.output().equals(gawk.output())) {
      throw new IllegalStateException("dedupe and awk disagree on " + file);
    }
    report.compare(work, "s", ours.seconds(), Map.of("gawk", gawk.seconds()), 3);
    report.compare(
        work + ": peak memory",
        "MB",
        ours.peakMegabytes(),
        Map.of("gawk", gawk.peakMegabytes()),
        2);
  }

  private static Path lines(String name, String prefix, ToLongFunction<SplittableRandom> number)
      throws IOException {
    return Inputs.file(
        name,
        out -> {
          var random = new SplittableRandom(1);
          for (long size = 0; size < GIGABYTE; ) {
            byte[] line = (prefix + number.applyAsLong(random) + "\n").getBytes(US_ASCII);
            out.write(line);
            size += line.length;
          }
        });
  }
}
