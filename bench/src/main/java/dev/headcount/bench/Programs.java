package dev.headcount.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.testkit.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Times whole processes. Peak memory comes from GNU time. */
public final class Programs {
  /** How often a timing is repeated. */
  public static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("BENCH_RUNS", "3"));

  /** More of a program's output than this is not read back. */
  private static final int KEPT_OUTPUT_BYTES = 1 << 20;

  private Programs() {}

  /** One run's wall time, peak resident size and the start of its output. */
  public record Timing(double seconds, double peakMegabytes, String output) {}

  /** The command line that runs Headcount as users do. */
  public static List<String> headcount(Object... args) {
    return command(Prerequisites.projectRoot().resolve("headcount"), args);
  }

  /** The command line of a program on the PATH. */
  public static List<String> peer(String name, Object... args) {
    return command(find(name), args);
  }

  public static Path find(String name) {
    return Prerequisites.findProgram(name)
        .orElseThrow(() -> new IllegalStateException(name + " is not on the PATH"));
  }

  /** The run with the median time, of this many. */
  public static Timing time(List<String> command, int runs)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile("bench", ".out");
    try {
      List<Timing> timings = new ArrayList<>();
      for (int run = 0; run < runs; run++) {
        timings.add(time(command, out));
      }
      return median(timings);
    } finally {
      Files.delete(out);
    }
  }

  /** One run, whose whole output stays in this file. */
  public static Timing time(List<String> command, Path out)
      throws IOException, InterruptedException {
    Path err = Files.createTempFile("bench", ".err");
    try {
      var timed = new ArrayList<>(peer("time", "-f", "\\n%M"));
      timed.addAll(command);
      // Emptying a large file takes time, and some file systems then flush the new one.
      Files.deleteIfExists(out);
      long start = System.nanoTime();
      Process process =
          new ProcessBuilder(timed)
              .redirectOutput(out.toFile())
              .redirectError(err.toFile())
              .start();
      process.getOutputStream().close();
      int status = process.waitFor();
      double seconds = (System.nanoTime() - start) / 1e9;
      List<String> errors = Files.readAllLines(err);
      if (status != 0) {
        throw new IOException(command + " failed: " + String.join("\n", errors));
      }
      try (var output = Files.newInputStream(out)) {
        return new Timing(
            seconds,
            Long.parseLong(errors.get(errors.size() - 1)) * 1024 / 1e6,
            new String(output.readNBytes(KEPT_OUTPUT_BYTES), UTF_8).strip());
      }
    } finally {
      Files.delete(err);
    }
  }

  /** The run with the median time, or the quicker of the two in the middle. */
  public static Timing median(List<Timing> timings) {
    return timings.stream()
        .sorted(Comparator.comparingDouble(Timing::seconds))
        .toList()
        .get((timings.size() - 1) / 2);
  }

  private static List<String> command(Path program, Object[] args) {
    var command = new ArrayList<>(List.of(program.toString()));
    Arrays.stream(args).map(String::valueOf).forEach(command::add);
    return command;
  }
}
