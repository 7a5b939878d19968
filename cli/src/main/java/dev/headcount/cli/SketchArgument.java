package dev.headcount.cli;

import dev.headcount.analysis.SketchFile;
import java.io.IOException;
import java.nio.file.Path;

/** A saved sketch named on the command line. */
final class SketchArgument {
  static final String STDIN = "-";

  private SketchArgument() {}

  static SketchFile read(String name, Terminal terminal) throws IOException {
    return name.equals(STDIN)
        ? SketchFile.read(terminal.in(), "stdin")
        : SketchFile.read(Path.of(name));
  }
}
