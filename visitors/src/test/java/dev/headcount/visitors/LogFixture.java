package dev.headcount.visitors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.headcount.input.InputSettings;
import dev.headcount.input.Source;
import dev.headcount.visitors.ingest.Ingest;
import dev.headcount.visitors.store.VisitorStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Writes log files, and reads them into the store. */
abstract class LogFixture extends StoreFixture {
  record Result(long hits, List<String> notes) {}

  static String line(String client, String path, int status, String referrer, String agent) {
    return "%s - - [03/Mar/2025:10:00:00 +0000] \"GET %s HTTP/1.1\" %d 5 \"%s\" \"%s\"\n"
        .formatted(client, path, status, referrer, agent);
  }

  /** One line for each visitor from {@code first} up to but without {@code end}. */
  static String lines(int first, int end) {
    return IntStream.range(first, end)
        .mapToObj(n -> line("198.18." + n / 256 % 256 + "." + n % 256, "/", 200, "-", "Firefox"))
        .collect(Collectors.joining());
  }

  Path append(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text, CREATE, APPEND);
  }

  Path gzip(String name, String text) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      out.write(text.getBytes(UTF_8));
    }
    return folder.resolve(name);
  }

  Result ingest(Path file) throws IOException {
    return ingest(file, Columns.DEFAULT);
  }

  Result ingest(Path file, Columns columns) throws IOException {
    return ingest(store, columns, Source.of(file));
  }

  long pipe(String text) throws IOException {
    return ingest(
            store,
            Columns.DEFAULT,
            Source.of("stdin", new ByteArrayInputStream(text.getBytes(UTF_8))))
        .hits();
  }

  static Result ingest(VisitorStore into, Columns columns, Source... sources) throws IOException {
    List<String> notes = new ArrayList<>();
    var ingest = new Ingest(into, InputSettings.defaults(), columns, null);
    long hits = ingest.add(List.of(sources), bytes -> {}, notes::add).hits();
    notes.removeIf(note -> note.startsWith("found the log format"));
    return new Result(hits, notes);
  }
}
