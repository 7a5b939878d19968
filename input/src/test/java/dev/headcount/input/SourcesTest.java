package dev.headcount.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
  private static final Selection LINES = Selection.of(Column.wholeRecord());

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "access.log.2.gz, LOG",
    "access.log-20250131.zst, LOG",
    "site.access.log.2025-01-31, LOG",
    "localhost_access_log.2025-01-31.txt, LOG",
    "EXPORT.CSV, CSV",
    "part-0001.c000.csv.bz2, CSV",
    "a.tsv.xz, TSV",
    "a.ndjson, JSONL",
    "a.csv.txt,",
    "catalog,"
  })
  void aNameGivesAFormat(String name, Format format) {
    assertThat(Format.ofName(name)).isEqualTo(format);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zstd", "bzip2", "xz"})
  void joinedMembersAreAllReadAndATruncatedOneIsAnError(String kind) throws IOException {
    var joined = new ByteArrayOutputStream();
    joined.write(compress(kind, "a\nb"));
    joined.write(compress(kind, "c\nd\n"));
    byte[] bytes = joined.toByteArray();
    assertThat(lines(Read.source("stdin", bytes))).containsExactly("a", "bc", "d");

    for (int cut : new int[] {2, 9}) {
      Source truncated = Read.source("f", Arrays.copyOf(bytes, bytes.length - cut));
      assertThatThrownBy(() -> lines(truncated)).hasMessageStartingWith("f: damaged or truncated");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bzip2", "xz"})
  void zerosAtTheEndArePadding(String kind) throws IOException {
    byte[] bytes = compress(kind, "a\nb\n");
    assertThat(lines(Read.source("f", Arrays.copyOf(bytes, bytes.length + 512))))
        .containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"_delta_log/0.json", "metadata/v1.metadata.json", ".hoodie/hoodie.properties"})
  void aTableWhoseLogMayHaveDeletedRowsIsRefused(String log, @TempDir Path lake)
      throws IOException {
    Path file = lake.resolve("events").resolve(log);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "{}");
    Files.writeString(lake.resolve("events/part-0.csv"), "id\n1\n");
    assertThatThrownBy(
            () -> Sources.find(List.of(lake.toString()), InputStream.nullInputStream(), note -> {}))
        .hasMessageContaining("events: this is a Delta, Iceberg or Hudi table");
  }

  @Test
  void zstdMayStartWithAnySkippableFrame() throws IOException {
    for (int variant = 0; variant < 16; variant++) {
      var bytes = new ByteArrayOutputStream();
      bytes.write(new byte[] {(byte) (0x50 + variant), 0x2a, 0x4d, 0x18, '\n', 0, 0, 0});
      bytes.write(new byte['\n']);
      bytes.write(compress("zstd", "a\nb\n"));
      assertThat(lines(Read.source("f", bytes.toByteArray()))).containsExactly("a", "b");
    }
  }

  @Test
  void aZstdWindowPastTheLimitIsNotCalledDamage() {
    // The frame's header names a window of 2.25 GiB, and its only block is stored as it is.
    byte[] file = HexFormat.of().parseHex("28b52ffd00a9" + "110000" + "610a");
    assertThatThrownBy(() -> lines(Read.source("f", file)))
        .hasMessageStartingWith("f: unpacking it takes more than the limit of 2 GiB");
  }

  @Test
  void anXzThatNeedsTooMuchMemoryIsNotCalledDamaged() throws IOException {
    // The block's header names a dictionary of 1 GiB, and ends in its own checksum.
    var bytes = ByteBuffer.wrap(compress("xz", "a\n")).order(ByteOrder.LITTLE_ENDIAN);
    var checksum = new CRC32();
    checksum.update(bytes.put(16, (byte) 36).slice(12, 8));
    byte[] file = new byte[bytes.limit()];
    bytes.putInt(20, (int) checksum.getValue()).get(file);

    assertThatThrownBy(() -> lines(Read.source("f", file)))
        .hasMessageStartingWith("f: unpacking it takes 1025 MiB, past the limit of 256 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"BZh9 is an id", "P*M", "x\u0001y", "日本語のテキスト", "(é/"})
  void textThatStartsLikeASignatureIsText(String line) throws IOException {
    assertThat(lines(Read.source("f", line + "\n"))).containsExactly(line);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
    assertThat(lines(Read.source("f", "\ufeff\né\n😀".getBytes(encoding))))
        .containsExactly("é", "😀");
  }

  @Test
  void aLakeGetsOneNoteForAllItsMarkers() throws IOException {
    for (int day = 10; day < 30; day++) {
      Path partition = Files.createDirectories(folder.resolve("day=" + day));
      Files.createFile(partition.resolve("_SUCCESS"));
      Files.createFile(partition.resolve("part-0.csv"));
    }
    List<String> notes = new ArrayList<>();

    assertThat(Sources.find(List.of(folder.toString()), InputStream.nullInputStream(), notes::add))
        .hasSize(20);
    assertThat(notes).singleElement().asString().contains("day=12/_SUCCESS and 17 more");
  }

  @Test
  void zstdMayHaveALongWindow() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ZstdOutputStream(bytes).setWindowLog(28)) {
      out.write("a\nb\n".getBytes(UTF_8));
    }
    assertThat(lines(Read.source("f", bytes.toByteArray()))).containsExactly("a", "b");
  }

  @Test
  void otherEncodingsBecomeUtf8() throws IOException {
    assertThat(lines(Read.source("f", "\ufeffé\r\n日本".getBytes(Charset.forName("UTF-16LE")))))
        .containsExactly("é", "日本");
    byte[] latin = "café\n".getBytes(ISO_8859_1);
    assertThat(Read.of(Read.source("f", latin), encoded(ISO_8859_1), LINES, Read.WHOLE).lines())
        .containsExactly("café");
    assertThatThrownBy(() -> Read.of(Read.source("f", latin), encoded(UTF_8), LINES, Read.WHOLE))
        .hasMessageStartingWith("f: not valid UTF-8");
    assertThatThrownBy(
            () -> Read.of(Read.source("f", latin), Read.DEFAULTS, Read.named("café"), Read.WHOLE))
        .hasMessageEndingWith("give 'encoding'");
  }

  @Test
  void aWorkbookIsRefusedByName() {
    assertThatThrownBy(() -> lines(Read.source("a.xlsx", "PK\3\4\24\0\0\0")))
        .hasMessageContaining("save it as CSV");
  }

  @Test
  void aFileThatIsReachedTwiceIsReadOnce() throws IOException {
    Path file = Files.writeString(folder.resolve("a.log"), "");
    Files.createSymbolicLink(folder.resolve("current.log"), file);
    List<String> names = List.of(file.toString(), folder.toString());
    List<String> notes = new ArrayList<>();

    assertThat(Sources.find(names, InputStream.nullInputStream(), notes::add)).hasSize(1);
    assertThat(notes).hasSize(2).allMatch(note -> note.endsWith("already read as " + file));
  }

  @Test
  void aFolderGivesItsDataAndNamesTheRest() throws IOException {
    Files.createDirectories(folder.resolve("day=1"));
    for (String name :
        List.of("b.log", "a.log.1", "day=1/c.log", "_SUCCESS", ".b.crc", "error.log.2.gz")) {
      Files.writeString(folder.resolve(name), "");
    }
    List<String> notes = new ArrayList<>();

    List<Source> sources =
        Sources.find(List.of(folder.toString()), InputStream.nullInputStream(), notes::add);

    assertThat(sources).map(Source::fileName).containsExactly("a.log.1", "b.log", "c.log");
    assertThat(String.join("\n", notes)).contains("_SUCCESS", ".b.crc", "error.log.2.gz");
  }

  private static List<String> lines(Source source) throws IOException {
    return Read.of(source, Read.DEFAULTS, LINES, Read.WHOLE).lines();
  }

  private static InputSettings encoded(Charset encoding) {
    return new InputSettings(null, null, null, null, null, List.of(), encoding, false, 1, null);
  }

  private static byte[] compress(String kind, String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(kind, bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
