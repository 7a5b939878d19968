package dev.headcount.input.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.input.Column;
import dev.headcount.input.Endless;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Read;
import dev.headcount.input.Selection;
import dev.headcount.input.Sink;
import dev.headcount.input.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(30)
class InputTest {
  private static final Selection LINES = Selection.of(Column.wholeRecord());

  @TempDir Path folder;

  @Test
  void linesAreTheSameWhereverBlocksEnd() throws IOException {
    Path file = folder.resolve("lines");
    for (int seed = 0; seed < 60; seed++) {
      var random = new Random(seed);
      var text = new StringBuilder();
      while (text.length() < 9000) {
        text.append("x".repeat(random.nextInt(random.nextInt(20) == 0 ? 900 : 9)));
        text.append(random.nextInt(5) == 0 ? "\r\n" : "\n");
      }
      Files.writeString(file, text.append("y".repeat(random.nextInt(3) * 150)));
      InputSettings settings = Read.DEFAULTS.withThreads(1 + random.nextInt(4));
      for (Source source : List.of(Source.of(file), Read.source("f", text.toString()))) {
        assertThat(Read.of(source, settings, LINES, 1 + random.nextInt(200)).rows())
            .as("seed %d", seed)
            .isEqualTo(text.toString().lines().map(List::of).toList());
      }
    }
  }

  @Test
  void fieldsAreSplitAsAwkSplitsThem() throws IOException {
    Source source = Read.source("f", "a b c\n  d \t e\r\nf\ng \n\n");
    Selection fields = Selection.of(Column.field(2), Column.field(1));
    assertThat(Read.of(source, Read.DEFAULTS, fields, Read.WHOLE).lines())
        .containsExactly("b|a", "e|d", "|f", "|g");
  }

  @Test
  void aLineAtTheLimitIsReadAndALongerOneIsRefused() throws IOException {
    Path file = folder.resolve("long");
    String longest = "x".repeat(InputSettings.MAX_RECORD_BYTES);
    Files.writeString(file, "a\n" + longest + "\nb\n");
    assertThat(Read.of(Source.of(file), Read.DEFAULTS, LINES, 1 << 20).rows()).hasSize(3);

    Files.writeString(file, "a\n" + longest + "x\nb\n");
    assertThatThrownBy(() -> Read.of(Source.of(file), Read.DEFAULTS, LINES, 1 << 20))
        .hasMessageEndingWith("line 2: longer than the limit of 16 MiB");
    assertThat(Read.of(Read.source("t", longest + "\n"), Read.DEFAULTS, LINES, 1 << 20).rows())
        .hasSize(1);
    assertThatThrownBy(
            () -> Read.of(Read.source("t", longest + "x\n"), Read.DEFAULTS, LINES, 1 << 20))
        .hasMessage("t, line 1: longer than the limit of 16 MiB");
    Source endless = Source.of("stdin", new Endless("x"));
    assertThatThrownBy(() -> Read.of(endless, Read.DEFAULTS, LINES, 1 << 20))
        .hasMessage("stdin, line 1: longer than the limit of 16 MiB");
  }

  @Test
  void aGrowingFileIsResumedWhereItsWholeRecordsEnded() throws IOException {
    byte[] whole = "\ufeffid,note\r\n1,a\r\n2,\"b\r\nc\"\r\n3,d\r\n".getBytes(UTF_8);
    for (int cut = 0; cut <= whole.length; cut++) {
      List<String> ids = new ArrayList<>();
      long[] offset = {0};
      Sink sink =
          batch -> {
            IntStream.range(0, batch.size()).forEach(row -> ids.add(batch.text(row, 0)));
            offset[0] = batch.endOffset();
          };
      for (int length : new int[] {cut, whole.length}) {
        Source source = Read.source("f.csv", Arrays.copyOf(whole, length));
        new Input(List.of(source.from(offset[0], "").growing()), Read.DEFAULTS, Read.named("id"))
            .readInOrder(() -> sink);
      }
      assertThat(ids).as("cut at %d", cut).containsExactly("1", "2", "3");
      assertThat(offset[0]).isEqualTo(whole.length);
    }
  }

  @Test
  void batchesTogetherAreTheTextAsWritten() throws IOException {
    String rows = "1,\"a\"\"\nb\"\r\n".repeat(30_000) + "2,c";
    Path file = Files.writeString(folder.resolve("f.csv"), "id,note\n" + rows);
    var text = new StringBuilder();
    Sink sink = batch -> text.append(UTF_8.decode(batch.raw()));

    new Input(List.of(Source.of(file)), Read.DEFAULTS.withThreads(3), Selection.all(), n -> {}, 999)
        .readInOrder(() -> sink);

    assertThat(text.toString()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({"stdin, ''", "slow.csv, 'name\n'"})
  void aRowFromAPipeIsPassedOnBeforeTheNextIsWritten(String name, String header)
      throws IOException {
    Pipe pipe = Pipe.open();
    OutputStream writer = Channels.newOutputStream(pipe.sink());
    writer.write((header + "a\n").getBytes(UTF_8));
    List<String> seen = new ArrayList<>();
    Sink sink =
        batch -> {
          IntStream.range(0, batch.size()).forEach(row -> seen.add(batch.text(row, 0)));
          if (seen.size() == 1) {
            writer.write("bc\n".getBytes(UTF_8));
          } else {
            writer.close();
          }
        };

    try (InputStream reader = Channels.newInputStream(pipe.source())) {
      new Input(List.of(Source.of(name, reader)), Read.DEFAULTS, LINES).readInOrder(() -> sink);
    }

    assertThat(seen).containsExactly("a", "bc");
  }

  @Test
  void theEarliestFilesErrorIsReportedWhicheverThreadIsFirst() {
    String good = "a,b\n" + "1,2\n".repeat(100_000);
    List<Source> sources =
        List.of(
            Read.source("0.csv", good),
            Read.source("1.csv", good + "3,4,5\n"),
            Read.source("2.csv", "a,b\n3,4,5\n"));
    var input = new Input(sources, Read.DEFAULTS.withThreads(4), Read.named("a"), n -> {}, 4096);
    assertThatThrownBy(() -> input.read(() -> batch -> {}))
        .hasMessageStartingWith("1.csv, line 100002: ");
  }

  @Test
  void aSinksFailureStopsEveryThreadOfAnEndlessRead() {
    var input =
        new Input(
            List.of(Source.of("stdin", new Endless("line\n"))),
            Read.DEFAULTS.withThreads(4),
            LINES,
            n -> {},
            4096);
    Sink sink =
        batch -> {
          if (batch.startOffset() > 100_000) {
            throw new IOException("Broken pipe");
          }
        };
    assertThatThrownBy(() -> input.readInOrder(() -> sink)).hasMessage("Broken pipe");
  }

  @Test
  void progressAddsUpToTheStoredSize() throws IOException {
    Path plain = Files.writeString(folder.resolve("a.csv"), "a,b\n" + "1,2\n".repeat(400_000));
    Path small = Files.writeString(folder.resolve("b.csv"), "a,b\n1,2\n");
    var done = new AtomicLong();
    var input = new Input(List.of(Source.of(plain), Source.of(small)), Read.DEFAULTS, LINES);

    input.withProgress(done::addAndGet).read(() -> batch -> {});

    assertThat(done).hasValue(input.size());
  }
}
