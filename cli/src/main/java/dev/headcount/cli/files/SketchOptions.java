package dev.headcount.cli.files;

import dev.headcount.cli.console.UsageException;
import dev.headcount.cli.options.Share;
import dev.headcount.interop.ForeignSketch;
import dev.headcount.interop.SketchSystem;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.SketchKind;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which sketch counts. */
final class SketchOptions {
  /** Each {@link SketchKind}, and each {@link SketchSystem}. */
  enum Kind {
    HLL,
    PCSA,
    DATASKETCHES,
    POSTGRES,
    TRINO,
    BIGQUERY
  }

  @Option(
      names = "--sketch",
      paramLabel = "KIND",
      description =
          "The kind of sketch: hll (default), or pcsa for smaller files and more accurate overlaps. The count command can also make another system's: datasketches, postgres, trino or bigquery.")
  private @Nullable Kind kind;

  @Option(
      names = "--precision",
      paramLabel = "P",
      description =
          "The sketch's size, from 4 to 22. Adding 2 halves the error and takes four times the memory (default 14: 0.81% error in 8 KB).")
  private @Nullable Integer precision;

  @Option(
      names = "--error",
      paramLabel = "E",
      converter = Share.class,
      description = "Choose the precision that gives this standard error, such as 0.005 or 0.5%.")
  private @Nullable Double error;

  boolean hasKind() {
    return kind != null;
  }

  boolean hasPrecision() {
    return precision != null || error != null;
  }

  /** The other system that was named, if any. */
  @Nullable SketchSystem system() {
    return kind == null || kind == Kind.HLL || kind == Kind.PCSA
        ? null
        : SketchSystem.valueOf(kind.name());
  }

  /** An empty sketch as the options describe it, with its default exact limit. */
  DistinctSketch newSketch() {
    if (system() != null) {
      throw new UsageException(
          "only count can make another system's sketch; give --sketch hll or pcsa");
    }
    SketchKind own = kind == Kind.PCSA ? SketchKind.PCSA : SketchKind.HLL;
    try {
      return own.create(precision(own, DistinctSketch.DEFAULT_PRECISION));
    } catch (IllegalArgumentException e) {
      throw new UsageException(e);
    }
  }

  /** The same for another system; null unless one was named. */
  @Nullable ForeignSketch newForeignSketch() {
    SketchSystem system = system();
    try {
      return system == null
          ? null
          : ForeignSketch.create(system, precision(SketchKind.HLL, system.defaultPrecision()));
    } catch (IllegalArgumentException e) {
      throw new UsageException(e);
    }
  }

  private int precision(SketchKind own, int usual) {
    if (precision != null && error != null) {
      throw new UsageException("give --precision or --error, not both");
    }
    if (error != null && error >= 1) {
      throw new UsageException("--error is a share: write one percent as 0.01 or 1%");
    }
    return error != null ? own.withError(error).precision() : precision != null ? precision : usual;
  }
}
