package dev.headcount.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the short commands once on made-up files, so that the launcher's class-data archive holds
 * the classes that they load.
 */
final class Rehearsal {
  /** An argument that starts with {@code @} is a file in the scratch folder. */
  private static final List<String> COMMANDS =
      List.of(
          "count --field 1 @access.log --save @a.hll",
          "count --column ip @access.log --json",
          "count --column id --by kind @events.csv",
          "count --column id @events.jsonl",
          "profile @events.csv",
          "top @events.csv",
          "dedupe @events.csv",
          "merge @a.hll @a.hll",
          "inspect @a.hll",
          "overlap @a.hll @a.hll",
          "visitors ingest @access.log --store @visitors.db",
          "visitors report --store @visitors.db",
          "--help");

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Main.prepare();
    failures().forEach(command -> System.err.println("failed: " + command));
    System.exit(0);
  }

  /** Runs them all, and returns those that failed. */
  static List<String> failures() throws IOException {
    Path folder = Files.createTempDirectory("headcount");
    try {
      Files.writeString(
          folder.resolve("access.log"),
          "192.0.2.1 - - [03/Mar/2025:10:00:00 +0000] \"GET / HTTP/1.1\" 200 1 \"-\" \"-\"\n");
      Files.writeString(folder.resolve("events.csv"), "id,kind\n1,a\n2,\"b\"\n");
      Files.writeString(folder.resolve("events.jsonl"), "{\"id\":1}\n");
      return COMMANDS.stream().filter(command -> run(command, folder) != 0).toList();
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static int run(String command, Path folder) {
    var nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    return Main.run(
        new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false),
        Stream.of(command.split(" "))
            .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
            .toArray(String[]::new));
  }
}
