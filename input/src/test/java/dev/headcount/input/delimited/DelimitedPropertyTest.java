package dev.headcount.input.delimited;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.headcount.input.Format;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Quoting;
import dev.headcount.input.Read;
import dev.headcount.input.Selection;
import dev.headcount.input.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the scanner against FastCSV, and against itself at other block sizes and thread counts. */
class DelimitedPropertyTest {
  private static final int TRIALS = Integer.getInteger("trials", 300);
  private static final String[] PIECES = {
    "a", "bc", "0123456789", ",", ";", "\t", "|", "\"", "\n", "\r\n", " ", "é", "日本", "\\", "'"
  };

  @TempDir Path folder;

  @Test
  void readsWhatFastCsvReads() throws IOException {
    for (int seed = 0; seed < TRIALS; seed++) {
      var random = new Random(seed);
      char delimiter = ",;\t|".charAt(random.nextInt(4));
      String text = table(random, delimiter);
      var settings =
          new InputSettings(
              Format.CSV, null, delimiter, Quoting.DOUBLED, true, List.of(), null, false, 1, null);
      List<List<String>> expected =
          CsvReader.builder().fieldSeparator(delimiter).ofCsvRecord(text).stream()
              .skip(1)
              .map(CsvRecord::getFields)
              .toList();

      Read read =
          Read.of(
              Read.source("t", text),
              settings.withThreads(1 + random.nextInt(3)),
              Selection.all(),
              1 + random.nextInt(3000));

      assertThat(read.rows()).as("seed %d", seed).isEqualTo(expected);
    }
  }

  @Test
  void standardQuotingNeedsNoOptionUnlessLinesOfACellLookLikeRows() throws IOException {
    String[] pieces = {"a", "\"", "\\", "\\\"", ",", "\t", "\n", "\n\t", "\"\n", "\n,"};
    for (int seed = 0; seed < TRIALS; seed++) {
      var random = new Random(seed);
      boolean isTsv = random.nextBoolean();
      int width = 2 + random.nextInt(3);
      List<List<String>> rows = new ArrayList<>();
      // Some tables show their first quote only beyond the head.
      for (int plain = seed % 10 == 0 ? 300 : 0; plain > 0; plain--) {
        rows.add(Collections.nCopies(width, "x".repeat(500)));
      }
      for (int left = 1 + random.nextInt(seed % 2 == 0 ? 4 : 100); left > 0; left--) {
        List<String> row = new ArrayList<>();
        while (row.size() < width) {
          var cell = new StringBuilder(row.isEmpty() ? "r" : "");
          random.ints(random.nextInt(5), 0, pieces.length).forEach(i -> cell.append(pieces[i]));
          row.add(cell.toString());
        }
        rows.add(row);
      }
      var text = new StringWriter();
      try (CsvWriter writer = CsvWriter.builder().fieldSeparator(isTsv ? '\t' : ',').build(text)) {
        writer.writeRecord(IntStream.range(0, width).mapToObj(i -> "h" + i).toList());
        rows.forEach(writer::writeRecord);
      }

      Object outcome =
          Read.outcome(
              Read.source(isTsv ? "t.tsv" : "t.csv", text.toString()),
              Read.DEFAULTS.withThreads(1 + random.nextInt(3)),
              Selection.all(),
              1 + random.nextInt(3000));

      if (outcome instanceof Read read) {
        assertThat(read.rows()).as("seed %d", seed).isEqualTo(rows);
      } else {
        assertThat(outcome).asString().startsWith("t.tsv").contains("quotes join lines");
        assertThat(rows).as("seed %d", seed).anyMatch(row -> startsAndEndsAsARow(row));
      }
    }
  }

  private static boolean startsAndEndsAsARow(List<String> row) {
    String[] lines = String.join("\t", row).split("\n", -1);
    return lines.length > 1
        && Stream.of(lines[0], lines[lines.length - 1])
            .allMatch(line -> line.split("\t", -1).length == row.size());
  }

  @Test
  void rowsAndErrorsNeverDependOnBlocksOrThreads() throws IOException {
    // The layout is judged by a head that is read whole; only what lies beyond it is cut up.
    String head = "h0,h1\n" + ("x".repeat(1020) + ",y\n").repeat(257);
    Path file = folder.resolve("t.csv");
    for (int seed = 0; seed < TRIALS / 5; seed++) {
      var random = new Random(seed);
      var text = new StringBuilder(head);
      for (int row = 0; row < 200; row++) {
        text.append(random.nextInt(30) == 0 ? cell(random) : "1,\"two\nlines\"").append('\n');
      }
      Files.writeString(file, text.append(cell(random)));
      InputSettings settings = seed % 2 == 0 ? Read.DEFAULTS : Read.skippingBad();
      Object expected = Read.outcome(Source.of(file), settings, Selection.all(), 1 << 20);
      for (int threads : new int[] {1, 2, 8}) {
        int blockBytes = 200 + random.nextInt(2000);
        Source stream = Read.source(file.toString(), Files.readAllBytes(file));
        for (Source source : List.of(Source.of(file), stream)) {
          assertThat(
                  Read.outcome(source, settings.withThreads(threads), Selection.all(), blockBytes))
              .as("seed %d, %d threads, blocks of %d", seed, threads, blockBytes)
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void theBulkPathGivesTheRowsOfTheCarefulOne() throws IOException {
    String[] pieces = {"\"", "\"\"", "\",", ",\"", "\"\r", "\r", " ", "\\", ",", "\n@", "\"\n@"};
    for (int seed = 0; seed < TRIALS; seed++) {
      var random = new Random(seed);
      var text = new StringBuilder(seed % 5 == 0 ? "h0, h1, h2\n" : "h0,h1,h2\n");
      for (int row = 0; row < 100; row++) {
        var line = new StringBuilder(random.nextBoolean() ? "@" : "\"@\"");
        for (int field = 1; field < 3; field++) {
          String quote = random.nextBoolean() ? "\"" : "";
          line.append(',').append(quote).append("é".repeat(random.nextInt(40))).append(quote);
        }
        if (random.nextInt(1 + seed % 20) == 0) {
          line.insert(3 + random.nextInt(line.length() - 2), pieces[random.nextInt(pieces.length)]);
        }
        text.append(line).append(seed % 2 == 0 ? "\n" : "\r\n");
      }
      var settings =
          new InputSettings(
              Format.CSV,
              null,
              ',',
              List.of(Quoting.values()).get(seed % 3),
              true,
              List.of(),
              null,
              true,
              1,
              null);
      // A record that starts with ! is never taken in bulk.
      List<String> outcomes = new ArrayList<>();
      for (char start : new char[] {'x', '!'}) {
        Source source = Read.source("t", text.toString().replace('@', start));
        Object outcome = Read.outcome(source, settings, Selection.all(), Read.WHOLE);
        outcomes.add(outcome.toString().replace('!', 'x'));
      }
      assertThat(outcomes.get(0)).as("seed %d", seed).isEqualTo(outcomes.get(1));
    }
  }

  private static String table(Random random, char delimiter) throws IOException {
    var text = new StringWriter();
    var builder =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .lineDelimiter(random.nextBoolean() ? LineDelimiter.LF : LineDelimiter.CRLF);
    if (random.nextBoolean()) {
      builder.quoteStrategy(QuoteStrategies.ALWAYS);
    }
    int width = 1 + random.nextInt(6);
    try (CsvWriter writer = builder.build(text)) {
      writer.writeRecord(IntStream.range(0, width).mapToObj(i -> "h" + i).toList());
      for (int rows = random.nextInt(200); rows > 0; rows--) {
        List<String> row = Stream.generate(() -> cell(random)).limit(width).toList();
        // A row of nothing but spaces is blank to us.
        if (!row.stream().allMatch(String::isBlank)) {
          writer.writeRecord(row);
        }
      }
    }
    return text.toString();
  }

  private static String cell(Random random) {
    var cell = new StringBuilder();
    int kinds = random.nextInt(4) == 0 ? PIECES.length : 3;
    for (int pieces = random.nextInt(5); pieces > 0; pieces--) {
      cell.append(PIECES[random.nextInt(kinds)]);
    }
    return cell.toString();
  }
}
