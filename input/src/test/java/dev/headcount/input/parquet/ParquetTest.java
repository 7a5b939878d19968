package dev.headcount.input.parquet;

import static dev.headcount.input.Read.named;
import static dev.headcount.input.parquet.Fixtures.expected;
import static dev.headcount.input.parquet.Fixtures.file;
import static dev.headcount.input.parquet.Fixtures.read;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.input.Batch;
import dev.headcount.input.Column;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Read;
import dev.headcount.input.Selection;
import dev.headcount.input.Sink;
import dev.headcount.input.Source;
import dev.headcount.input.Totals;
import dev.headcount.input.TypedBatch;
import dev.headcount.input.read.Input;
import dev.headcount.sketch.CompositeKey;
import dev.headcount.sketch.ValueHash;
import dev.headcount.sketch.ValueText;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest {
  private static final Path ALL_TYPES = file("pyarrow-snappy");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "pyarrow-snappy, 30",
    "pyarrow-encodings, 30",
    "pyarrow-zstd, 5",
    "pyarrow-gzip, 5",
    "pyarrow-brotli, 5",
    "pyarrow-lz4, 5",
    "pyarrow-checksums, 5",
    "pyarrow-int96, 2",
    "polars, 28",
    "duckdb-v1, 30",
    "duckdb-v2, 30"
  })
  void everyColumnHasTheValuesThatWereWritten(String name, int columns) throws IOException {
    Read read = read(file(name), Selection.all());
    assertThat(read.names()).hasSize(columns);
    for (int column = 0; column < columns; column++) {
      String path = read.names().get(column);
      List<String> texts = expected(path);
      assertThat(column(read, column)).as(path).isEqualTo(texts);
      assertThat(weigh(file(name), path, Read.DEFAULTS))
          .as(path)
          .isEqualTo(
              texts.stream()
                  .filter(text -> !text.isEmpty())
                  .collect(groupingBy(text -> text, counting())));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pyarrow-snappy", "pyarrow-encodings", "duckdb-v1"})
  void pathsReachIntoStructsListsAndMaps(String name) throws IOException {
    String[] paths =
        "user tags.0 tags.2 grid.1 grid.1.0 cart.0.sku cart.1 labels.é labels.a.b".split(" ", -1);
    Read read = read(file(name), named(paths));
    for (int column = 0; column < paths.length; column++) {
      assertThat(column(read, column)).as(paths[column]).isEqualTo(expected(paths[column]));
    }
  }

  @Test
  void aColumnIsFoundInAnyLetterCaseOrByItsNumber() throws IOException {
    Read read = read(ALL_TYPES, Selection.of(Column.named("User.ID"), Column.field(2)));
    assertThat(column(read, 0)).isEqualTo(expected("user.id"));
    assertThat(column(read, 1)).isEqualTo(expected("int8"));
  }

  @Test
  void aValueHashesAsItsTextUnlessItIsAFraction() throws IOException {
    List<String> paths = new ArrayList<>(read(ALL_TYPES, Selection.all()).names());
    paths.addAll(List.of("grid.1.0", "labels.é"));
    for (String path : paths) {
      List<Long> hashes = new ArrayList<>();
      for (String text : expected(path)) {
        if (!text.isEmpty()) {
          hashes.add(
              switch (path) {
                case "half", "float" -> ValueHash.of(Float.parseFloat(text));
                case "double" -> ValueHash.of(Double.parseDouble(text));
                default -> ValueHash.of(text);
              });
        }
      }
      assertThat(hashes(ALL_TYPES, Column.named(path))).as(path).isEqualTo(hashes);
    }
  }

  @Test
  void aWholeRowIsTheKeyOfItsColumnsUnlessAllAreNull() throws IOException {
    List<String> millis = expected("millis");
    List<String> micros = expected("micros");
    List<Long> keys = new ArrayList<>();
    for (int row = 0; row < millis.size(); row++) {
      if (!millis.get(row).isEmpty() || !micros.get(row).isEmpty()) {
        keys.add(new CompositeKey().add(millis.get(row)).add(micros.get(row)).hash());
      }
    }
    assertThat(hashes(file("pyarrow-int96"), Column.wholeRecord())).isEqualTo(keys);
  }

  @Test
  void onlyTheDictionaryEntriesThatRowsUseAreValues() throws IOException {
    Path file = file("pyarrow-unused");
    assertThat(Files.readAllBytes(file)).asString().contains("unused");
    assertThat(weigh(file, "word", Read.DEFAULTS)).isEqualTo(Map.of("b", 2L, "", 1L));
  }

  @Test
  void aNullTokenIsNoValueInAnyEncoding() throws IOException {
    var settings =
        new InputSettings(null, null, null, null, null, List.of("", "7"), null, false, 1, null);
    assertThat(weigh(file("pyarrow-unused"), "word", settings)).isEqualTo(Map.of("b", 2L));
    assertThat(weigh(file("pyarrow-encodings"), "row", settings))
        .hasSize(149)
        .doesNotContainKey("7");
  }

  @Test
  void aLongRowGroupIsReadInPieces() throws IOException {
    try (var file = new ParquetFile(file("pyarrow-long"))) {
      FileMetaData footer = file.footer();
      assertThat(RowRange.cut(file, footer.row_groups, Schema.parse(footer.schema).fields(), 8))
          .hasSize(2);
    }
    Map<String, Long> runs = weigh(file("pyarrow-long"), "run", Read.DEFAULTS.withThreads(4));
    assertThat(runs).hasSize(2500).allSatisfy((run, rows) -> assertThat(rows).isEqualTo(1000));
  }

  /** fastparquet and early pyarrow gave bare blocks the name of Hadoop's framed ones. */
  @Test
  void bareLz4IsReadUnderItsOldName() throws IOException {
    Path renamed = Files.copy(file("pyarrow-lz4"), folder.resolve("old.parquet"));
    try (var file = new ParquetFile(file("pyarrow-lz4"));
        var out = Files.newOutputStream(renamed, StandardOpenOption.APPEND)) {
      FileMetaData footer = file.footer();
      footer.row_groups.get(0).columns.forEach(c -> c.meta_data.codec = CompressionCodec.LZ4);
      var bytes = new ByteArrayOutputStream();
      Util.writeFileMetaData(footer, bytes);
      bytes.writeTo(out);
      new DataOutputStream(out).writeInt(Integer.reverseBytes(bytes.size()));
      out.write("PAR1".getBytes(StandardCharsets.US_ASCII));
    }
    assertThat(column(read(renamed, named("url")), 0)).isEqualTo(expected("url"));
  }

  @Test
  void manyThreadsGiveRowsInOrder() throws IOException {
    long[] next = {0};
    Sink sink =
        batch -> {
          assertThat(batch.startOffset()).isEqualTo(next[0]);
          assertThat(batch.text(0, 0)).isEqualTo(Long.toString(next[0] / 1000));
          next[0] += batch.size();
        };
    input(Read.DEFAULTS.withThreads(6), named("run"), file("pyarrow-long")).readInOrder(() -> sink);
    assertThat(next[0]).isEqualTo(2_500_000);
  }

  @Test
  void theArrayThatIsAskedForFirstHoldsEverySlice() throws IOException {
    List<String> texts = new ArrayList<>();
    Sink sink =
        batch -> {
          byte[] bytes = batch.bytes();
          for (int row = 0; row < batch.size(); row++) {
            int end = batch.start(row, 0) + batch.length(row, 0);
            assertThat(bytes.length - end).isGreaterThanOrEqualTo(Batch.PADDING);
            texts.add(
                new String(
                    bytes, batch.start(row, 0), batch.length(row, 0), StandardCharsets.UTF_8));
          }
        };
    input(Read.DEFAULTS, named("int64", "word"), file("pyarrow-encodings")).read(() -> sink);
    assertThat(texts).isEqualTo(expected("int64"));
  }

  @Test
  void aFileWithoutRowsStillNamesItsColumns() throws IOException {
    Read read = read(file("pyarrow-empty"), Selection.all());
    assertThat(read.rows()).isEmpty();
    assertThat(read.names()).containsExactly("row", "int64", "word", "url", "tags");
  }

  @Test
  void theContentDecidesWhetherAFileIsParquet() throws IOException {
    Path misnamed = Files.copy(ALL_TYPES, folder.resolve("events.csv.gz"));
    assertThat(column(read(misnamed, named("word")), 0)).isEqualTo(expected("word"));
    Path text = Files.writeString(folder.resolve("pairs"), "PAR1,PAR2\nleft,PAR1");
    assertThat(read(text, named("PAR2")).lines()).containsExactly("PAR1");
  }

  @Test
  void aColumnIsEmptyInTheFilesThatLackItAndUnknownIfAllDo() throws IOException {
    Path[] files = {file("pyarrow-int96"), ALL_TYPES, file("pyarrow-unused")};
    List<String> rows = new ArrayList<>();
    Sink sink =
        batch -> {
          for (int row = 0; row < batch.size(); row++) {
            rows.add(batch.text(row, 0));
          }
        };
    Totals<Sink> totals = input(Read.DEFAULTS, named("url"), files).readInOrder(() -> sink);
    assertThat(rows).hasSize(304).filteredOn(text -> !text.isEmpty()).isSubsetOf(expected("url"));
    assertThat(rows.subList(150, 300)).isEqualTo(expected("url"));
    assertThat(totals.notes())
        .containsExactly(files[0] + " and 1 more: no column 'url', so it is empty there");
    assertThatThrownBy(() -> input(Read.DEFAULTS, named("uri"), files).read(() -> sink))
        .hasMessage(files[0] + ": no column 'uri'; the columns are: millis, micros");
  }

  @Test
  void aColumnIsEmptyInParquetIfOnlyTextHasIt() throws IOException {
    Path parquet = file("pyarrow-unused");
    Path csv = Files.writeString(folder.resolve("b.csv"), "c\n1\n");
    Totals<Sink> totals =
        input(Read.DEFAULTS, named("c"), parquet, csv).<Sink>read(() -> batch -> {});
    assertThat(totals.rows()).isEqualTo(5);
    assertThat(totals.notes()).containsExactly(parquet + ": no column 'c', so it is empty there");
    Files.writeString(csv, "");
    assertThatThrownBy(
            () -> input(Read.DEFAULTS, named("c"), parquet, csv).<Sink>read(() -> batch -> {}))
        .hasMessage(parquet + ": no column 'c'; the columns are: word");
  }

  @Test
  void aNameThatTwoColumnsHaveIsRefused() throws IOException {
    Path twins = file("pyarrow-twins");
    assertThatThrownBy(() -> read(twins, named("id")))
        .hasMessage(twins + ": two fields are named 'id'; choose a column with 'field'");
    assertThat(read(twins, Selection.of(Column.field(2))).lines()).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"labels.zz", "tags.9", "grid.1.9", "cart.9"})
  void anItemThatNoRowHasIsUnknown(String path) throws IOException {
    assertThatThrownBy(() -> read(ALL_TYPES, named(path)))
        .hasMessageContaining("no column '" + path + "'");
    assertThat(read(ALL_TYPES, Selection.of(Column.optional(path))).lines()).isEmpty();
    assertThat(read(file("pyarrow-empty"), named("tags.9")).rows()).isEmpty();
  }

  @Test
  void anItemIsOnlyKnownBelowTheKeyThatHasIt() throws IOException {
    assertThat(read(file("duckdb-traps"), named("maps.b.y")).lines()).containsExactly("2");
    assertThatThrownBy(() -> read(file("duckdb-traps"), named("maps.a.y")))
        .hasMessageContaining("no column 'maps.a.y'");
  }

  /** Each has one text, whose every byte takes six in JSON. */
  @Test
  void theLastItemOfAListCountsTowardsTheLimit() throws IOException {
    assertThat(read(file("duckdb-traps"), named("fits")).lines().get(0).length())
        .isEqualTo(16 << 20);
    assertThatThrownBy(() -> read(file("duckdb-traps"), named("escaped")))
        .hasMessageContaining("a row of 'escaped.list.element' is larger than the limit of 16 MiB");
  }

  /** Its 16 MB would be 96 MB of JSON. */
  @Test
  void aTextIsRefusedBeforeAllOfItIsEscaped() {
    var out = new ValueText();
    int start = JsonText.openString(out);
    JsonText.closeString(out.add("\1".repeat(16_000_000)), start, 16 << 20);
    assertThat(out.length()).isBetween((16 << 20) + 1, 17 << 20);
    assertThatThrownBy(() -> read(file("duckdb-traps"), named("huge")))
        .hasMessageContaining("a row of 'huge.list.element' is larger than the limit of 16 MiB");
  }

  @Test
  void aNullTokenIsNoValueInAStructOrARow() throws IOException {
    var settings =
        new InputSettings(null, null, null, null, null, List.of("1", "2"), null, false, 1, null);
    assertThat(weigh(file("pyarrow-twins"), "a", settings)).isEqualTo(Map.of("{\"b\":3}", 1L));
    Selection whole = Selection.of(Column.wholeRecord());
    assertThat(Read.of(Source.of(file("pyarrow-twins")), settings, whole, Read.WHOLE).lines())
        .last()
        .isEqualTo("{\"id\":null,\"id\":3,\"a.b\":null,\"a\":{\"b\":3},\"UserId\":3}");
  }

  @Test
  void aNullTokenIsNoValueInAnInnerStructButStaysInAList() throws IOException {
    var settings =
        new InputSettings(null, null, null, null, null, List.of("é"), null, false, 1, null);
    Read read = Read.of(Source.of(ALL_TYPES), settings, named("user", "tags"), Read.WHOLE);
    List<String> users = expected("user");
    assertThat(users).anyMatch(user -> user.contains("{\"city\":\"é\"}"));
    assertThat(column(read, 0))
        .isEqualTo(users.stream().map(user -> user.replace("\"é\"", "null")).toList());
    assertThat(column(read, 1)).isEqualTo(expected("tags"));
  }

  private static List<String> column(Read read, int column) {
    return read.rows().stream().map(row -> row.get(column)).toList();
  }

  private static Input input(InputSettings settings, Selection selection, Path... files) {
    return new Input(Stream.of(files).map(Source::of).toList(), settings, selection);
  }

  /** Each value's hash, which must be the same on its own and as the only part of a key. */
  private static List<Long> hashes(Path file, Column column) throws IOException {
    List<Long> hashes = new ArrayList<>();
    Sink sink =
        batch -> {
          long[] out = new long[batch.size()];
          int count = ((TypedBatch) batch).hash(0, out);
          for (int row = 0, i = 0; row < batch.size() && column instanceof Column.Named; row++) {
            var key = new CompositeKey();
            ((TypedBatch) batch).addTo(key, row, 0);
            assertThat(key.hash()).isEqualTo(batch.hasValue(row, 0) ? out[i++] : ValueHash.of(""));
          }
          Arrays.stream(out, 0, count).forEach(hashes::add);
        };
    input(Read.DEFAULTS, Selection.of(column), file).read(() -> sink);
    return hashes;
  }

  /** How many rows have each value, as a sink that takes weights is told. */
  private static Map<String, Long> weigh(Path file, String path, InputSettings settings)
      throws IOException {
    Map<String, Long> counts = new ConcurrentHashMap<>();
    Sink sink =
        new Sink() {
          @Override
          public boolean takesWeights() {
            return true;
          }

          @Override
          public void accept(Batch batch) {
            for (int row = 0; row < batch.size(); row++) {
              if (batch.hasValue(row, 0)) {
                counts.merge(batch.text(row, 0), batch.weight(row), Long::sum);
              }
            }
          }
        };
    input(settings, named(path), file).read(() -> sink);
    return counts;
  }
}
