package dev.headcount.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Bytes that an earlier build wrote, kept under a module's {@code src/test/resources/golden}. */
public final class Golden {
  private Golden() {}

  /**
   * The golden file of this name. With {@code -Dgolden.create=true}, a missing one is first made
   * from {@code content}. None is ever rewritten: users have files like it.
   */
  public static byte[] bytes(String name, Supplier<byte[]> content) {
    Path file = Path.of("src", "test", "resources", "golden", name);
    try {
      if (Boolean.getBoolean("golden.create") && !Files.exists(file)) {
        Files.createDirectories(file.resolveSibling(""));
        Files.write(file, content.get());
      }
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
