package dev.headcount.cli.files;

import dev.headcount.cli.console.UsageException;
import dev.headcount.sketch.DistinctSketch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How many distinct values are counted one by one. */
final class ExactOption {
  private static final int DEFAULT_LIMIT = 100_000;

  @Option(
      names = "--exact-limit",
      paramLabel = "N",
      description =
          "Count exactly up to N distinct values, and estimate beyond that (default 100000, or 682 for each group of count --by).")
  private @Nullable Integer limit;

  /** The empty sketch with the limit that was given, or else the command line's default. */
  DistinctSketch orDefault(DistinctSketch blank) {
    return limit == null
        ? blank.withExactLimit(Math.max(DEFAULT_LIMIT, blank.exactLimit()))
        : ifGiven(blank);
  }

  /** The empty sketch with the limit that was given, or else as it is. */
  DistinctSketch ifGiven(DistinctSketch blank) {
    try {
      return limit == null ? blank : blank.withExactLimit(limit);
    } catch (IllegalArgumentException e) {
      throw new UsageException(e);
    }
  }
}
