package dev.headcount.bench;

import dev.headcount.analysis.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Generated input files. They are kept between runs in the folder {@code BENCH_INPUTS}, or else in
 * {@code headcount-bench} in the temporary folder.
 */
public final class Inputs {
  private Inputs() {}

  /** Where the input of this name is kept. */
  public static Path path(String name) {
    String usual = Path.of(System.getProperty("java.io.tmpdir"), "headcount-bench").toString();
    return Path.of(System.getenv().getOrDefault("BENCH_INPUTS", usual), name);
  }

  /** The file of this name, written first if it is not there. Its generator must be seeded. */
  public static Path file(String name, AtomicFile.Content generator) throws IOException {
    Path file = path(name);
    if (!Files.exists(file)) {
      Files.createDirectories(file.resolveSibling(""));
      AtomicFile.replace(file, generator);
    }
    return file;
  }
}
