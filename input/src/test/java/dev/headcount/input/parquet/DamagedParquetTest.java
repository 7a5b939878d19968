package dev.headcount.input.parquet;

import static dev.headcount.input.Read.named;
import static dev.headcount.input.parquet.Fixtures.file;
import static dev.headcount.input.parquet.Fixtures.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.headcount.input.Batch;
import dev.headcount.input.Column;
import dev.headcount.input.InputException;
import dev.headcount.input.Read;
import dev.headcount.input.Selection;
import dev.headcount.input.Sink;
import dev.headcount.input.Source;
import dev.headcount.input.TypedBatch;
import dev.headcount.input.read.Input;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedParquetTest {
  /** For a longer search, give more with {@code -Dparquet.rounds}. */
  private static final int ROUNDS = Integer.getInteger("parquet.rounds", 150);

  private static final List<Selection> SELECTIONS =
      List.of(
          Selection.all(),
          Selection.of(Column.wholeRecord()),
          new Selection(
              Stream.of("micros", "url", "user", "tags.1", "grid.1.0", "cart.0", "labels.a")
                  .map(Column::optional)
                  .toList()));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pyarrow-snappy",
        "pyarrow-encodings",
        "pyarrow-zstd",
        "pyarrow-gzip",
        "pyarrow-brotli",
        "pyarrow-lz4",
        "pyarrow-int96",
        "polars",
        "duckdb-v2"
      })
  void changedBytesGiveRowsOrOneLineInBoundedMemory(String name) throws IOException {
    byte[] sound = Files.readAllBytes(file(name));
    var random = new SplittableRandom(name.hashCode());
    var memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Path file = folder.resolve("damaged.parquet");
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      Files.write(file, damage(sound, random));
      long before = memory.getCurrentThreadAllocatedBytes();
      try {
        useEveryValue(file, SELECTIONS.get(round % SELECTIONS.size()), round % 2 == 0);
      } catch (InputException e) {
        assertThat(e.getMessage()).startsWith(file + ": ").hasLineCount(1).doesNotContain("null");
        refused++;
      }
      assertThat(memory.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
    }
    assertThat(refused).isGreaterThan(ROUNDS / 20);
  }

  @Test
  void aChecksumCatchesAChangedValue() throws IOException {
    byte[] bytes = Files.readAllBytes(file("pyarrow-checksums"));
    bytes[100] ^= 1;
    assertRefused(bytes, "damaged Parquet file (a page's checksum is wrong)");
  }

  @Test
  void aFileThatIsCutShortOrNotParquetSaysSo() throws IOException {
    byte[] sound = Files.readAllBytes(file("polars"));
    for (int length : new int[] {4, 12, sound.length / 2, sound.length - 1}) {
      assertRefused(
          Arrays.copyOf(sound, length),
          "damaged Parquet file (it is cut short, or still being written)");
    }
    assertRefused(new byte[0], "damaged Parquet file (it is empty)");
    assertRefused(
        new byte[100], "not a Parquet file; if it is compressed as a whole, unpack it first");
  }

  @Test
  void onlyWhatIsEncryptedIsRefused() throws IOException {
    assertRefused(
        Files.readAllBytes(file("pyarrow-encrypted")),
        "an encrypted Parquet file, which cannot be read; decrypt it first");
    Path partly = file("pyarrow-encrypted-column");
    assertRefused(Files.readAllBytes(partly), "the column 'word' is encrypted; decrypt it first");
    assertThat(read(partly, named("row")).lines()).containsExactly("0", "1", "2");
  }

  @Test
  void aFewBytesCannotMakeAHugeRow() throws IOException {
    assertRefused(
        Files.readAllBytes(file("pyarrow-crowded")),
        "a row of 'items.list.element' is larger than the limit of 16 MiB");
    assertRefused(
        Files.readAllBytes(file("duckdb-traps")),
        "a row of 'wordy.list.element' is larger than the limit of 16 MiB");
  }

  @ParameterizedTest
  @CsvSource({"stdin, polars", "named.parquet, polars", "stdin, pyarrow-encrypted"})
  void aStreamIsRefused(String name, String fixture) throws IOException {
    Source stream = Read.source(name, Files.readAllBytes(file(fixture)));
    assertThat(Read.outcome(stream, Read.DEFAULTS, named("row"), Read.WHOLE))
        .isEqualTo(InputException.streamedParquet(name).getMessage());
  }

  private void assertRefused(byte[] bytes, String reason) throws IOException {
    Path file = Files.write(folder.resolve("bad.parquet"), bytes);
    assertThatThrownBy(() -> read(file, Selection.all()))
        .isInstanceOf(InputException.class)
        .hasMessage(file + ": " + reason);
  }

  /** Flips bits, or writes bytes that make large numbers. */
  private static byte[] damage(byte[] sound, SplittableRandom random) {
    byte[] bytes = sound.clone();
    for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
      int at = random.nextInt(bytes.length - 5);
      switch (random.nextInt(3)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt();
        default -> {
          int length = random.nextInt(1, 5);
          Arrays.fill(bytes, at, at + length, (byte) random.nextInt(0xfe, 0x100));
          bytes[at + length] = (byte) random.nextInt(16);
        }
      }
    }
    return bytes;
  }

  private static void useEveryValue(Path file, Selection selection, boolean takesWeights)
      throws IOException {
    Sink sink =
        new Sink() {
          @Override
          public boolean takesWeights() {
            return takesWeights;
          }

          @Override
          public void accept(Batch batch) {
            for (int column = 0; column < batch.width(); column++) {
              ((TypedBatch) batch).hash(column, new long[batch.size()]);
              for (int row = 0; row < batch.size(); row++) {
                batch.text(row, column);
              }
            }
          }
        };
    new Input(List.of(Source.of(file)), Read.DEFAULTS, selection).read(() -> sink);
  }
}
