package dev.headcount.bench.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.bench.Inputs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;

/** The generated files that the suite counts. Their lines and fields vary in length. */
final class Datasets {
  static final int GROUPS = 5_000;

  private static final int CSV_ROWS = 20_000_000;
  private static final int PARTS = 8;
  private static final String HEADER = "id,user,page,country,amount\n";
  private static final String[] COUNTRIES = {
    "Brazil", "Canada", "Germany", "India", "Japan", "Kenya", "New Zealand", "Peru", "Spain"
  };

  private Datasets() {}

  /** Appends the row of this number, with its line end. */
  private interface Rows {
    void append(StringBuilder out, long row, SplittableRandom random);
  }

  /** 50 million e-mail addresses, 1.1 GB. */
  static Path lines() throws IOException {
    return file(
        "lines.txt",
        "",
        50_000_000,
        (out, row, random) ->
            out.append("u").append(random.nextInt(30_000_000)).append("@example.com\n"));
  }

  /** Addresses of 40 to 400 bytes in several alphabets, 0.9 GB. */
  static Path longLines() throws IOException {
    return file(
        "long-lines.txt",
        "",
        4_000_000,
        (out, row, random) ->
            out.append("https://example.com/")
                .append("статья-記事-é/".repeat(random.nextInt(1, 17)))
                .append(random.nextInt(100_000))
                .append('\n'));
  }

  static Path fewLines() throws IOException {
    return file("few-lines.txt", "", 1_000, (out, row, random) -> out.append(row).append('\n'));
  }

  /** Five columns, 1 GB. */
  static Path csv() throws IOException {
    return file("events.csv", HEADER, CSV_ROWS, csvRows(""));
  }

  static Path tenthOfCsv() throws IOException {
    return file("events-tenth.csv", HEADER, CSV_ROWS / 10, csvRows(""));
  }

  static Path quotedCsv() throws IOException {
    return file("events-quoted.csv", HEADER, CSV_ROWS * 5 / 6, csvRows("\""));
  }

  /** A million groups of about three rows. */
  static Path smallGroups() throws IOException {
    return file(
        "small-groups.csv",
        "page,user\n",
        3_000_000,
        (out, row, random) ->
            out.append("/articles/")
                .append(row % 1_000_000)
                .append(",user")
                .append(random.nextInt(5_000_000))
                .append('\n'));
  }

  /** The columns of {@link #csv} as objects, 1 GB. */
  static Path jsonLines() throws IOException {
    return file(
        "events.jsonl",
        "",
        10_000_000,
        (out, row, random) ->
            out.append("{\"id\":")
                .append(row)
                .append(",\"user\":\"user")
                .append(random.nextInt(5_000_000))
                .append("\",\"page\":\"/articles/")
                .append(random.nextInt(GROUPS))
                .append("\",\"country\":\"")
                .append(COUNTRIES[random.nextInt(COUNTRIES.length)])
                .append("\",\"amount\":")
                .append(random.nextInt(100_000) / 100.0)
                .append("}\n"));
  }

  /** A folder of gzipped parts that hold half the rows of {@link #csv}. */
  static Path gzipFolder() throws IOException {
    Path last = Path.of("");
    for (int part = 0; part < PARTS; part++) {
      int seed = part;
      last =
          Inputs.file(
              "events-gzip/part-" + part + ".csv.gz",
              out -> {
                var gzip = new GZIPOutputStream(out, 1 << 16);
                write(gzip, HEADER, CSV_ROWS / 2 / PARTS, csvRows(""), seed);
                gzip.finish();
              });
    }
    return last.resolveSibling("");
  }

  private static Rows csvRows(String quote) {
    String between = quote + "," + quote;
    return (out, row, random) ->
        out.append(quote)
            .append(row)
            .append(between)
            .append("user")
            .append(random.nextInt(5_000_000))
            .append(between)
            .append("/articles/")
            .append(random.nextInt(GROUPS))
            .append(between)
            .append(COUNTRIES[random.nextInt(COUNTRIES.length)])
            .append(between)
            .append(random.nextInt(100_000) / 100.0)
            .append(quote)
            .append('\n');
  }

  private static Path file(String name, String header, int count, Rows rows) throws IOException {
    return Inputs.file("files-" + name, out -> write(out, header, count, rows, 1));
  }

  private static void write(OutputStream out, String header, int count, Rows rows, int seed)
      throws IOException {
    var random = new SplittableRandom(seed);
    var text = new StringBuilder(header);
    for (int row = 0; row < count; row++) {
      rows.append(text, row, random);
      if (text.length() > 1 << 16 || row == count - 1) {
        out.write(text.toString().getBytes(UTF_8));
        text.setLength(0);
      }
    }
  }
}
