package dev.headcount.cli;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file whose first line is a password. */
final class PasswordFile {
  private PasswordFile() {}

  /** The password, without a byte-order mark or a line end. */
  static String read(Path file) throws IOException {
    try {
      return Files.readString(file).replace("\uFEFF", "").lines().findFirst().orElse("");
    } catch (CharacterCodingException e) {
      throw new IOException(file + ": a password file must be UTF-8 text", e);
    }
  }
}
