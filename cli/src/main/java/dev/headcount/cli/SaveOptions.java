package dev.headcount.cli;

import dev.headcount.analysis.SketchFile;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.RedisFormat;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command's sketch is kept. */
final class SaveOptions {
  @Option(names = "--save", paramLabel = "OUT", description = "Save the sketch to this file.")
  private @Nullable Path file;

  @Option(
      names = "--save-format",
      paramLabel = "FORMAT",
      description = "headcount (default), or redis for a value to SET and PFCOUNT.")
  private SketchFile.@Nullable Format format;

  boolean isWanted() {
    return file != null;
  }

  /** Fails, before any long work, if a sketch of this precision could not be saved as asked. */
  void check(int precision) throws IOException {
    if (file == null) {
      if (format != null) {
        throw new UsageException("--save-format needs --save");
      }
      return;
    }
    if (format == SketchFile.Format.REDIS && precision < RedisFormat.PRECISION) {
      throw new UsageException(
          "a Redis value needs precision 14 or more, and this sketch has " + precision);
    }
    SketchFile.checkWritable(file);
  }

  /**
   * Saves the sketch if that was asked for.
   *
   * @param wasExact whether the count shown is exact, so that a saved one that is not needs saying
   */
  void save(DistinctSketch sketch, boolean wasExact, Terminal terminal) throws IOException {
    check(sketch.precision());
    if (file == null) {
      return;
    }
    boolean isRedis = format == SketchFile.Format.REDIS;
    SketchFile.write(sketch, format == null ? SketchFile.Format.HEADCOUNT : format, file);
    if (isRedis && sketch.precision() > RedisFormat.PRECISION) {
      terminal.note(file + " has precision 14, the only one that Redis knows");
    }
    if (wasExact && isRedis) {
      terminal.note(file + " holds an estimate: a Redis value is never exact");
    } else if (wasExact && !sketch.isExact()) {
      terminal.note(
          file
              + " holds an estimate: a saved sketch is exact up to "
              + Text.grouped(sketch.exactLimit())
              + " values unless --exact-limit is given");
    }
  }
}
