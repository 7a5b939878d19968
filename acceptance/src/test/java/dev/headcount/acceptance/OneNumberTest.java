package dev.headcount.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.sketch.HyperLogLog;
import dev.headcount.testkit.Prerequisites;
import dev.headcount.testkit.RealRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A value counts once whichever way it came in. */
class OneNumberTest {
  private static final long FIRST = 9_998_500_000L;
  private static final int IDS = 3_000_000;

  /** Five parts of a million ids, each sharing half with the next. */
  private static final int PART = 1_000_000;

  private static final List<String> WORDS = List.of("é", "日本", "😀");

  private static final String SPARK_JOB =
      """
      import java.nio.file.*;
      import org.apache.spark.sql.SparkSession;
      class Job {
        public static void main(String[] args) throws Exception {
          try (var spark = SparkSession.builder().master("local[2]")
              .config("spark.sql.extensions", "dev.headcount.spark.HeadcountExtensions")
              .getOrCreate()) {
            byte[] sketch = spark.sql(Files.readString(Path.of("query.sql"))).head().getAs(0);
            Files.write(Path.of("spark.hll"), sketch);
          }
        }
      }
      """;

  private Shell shell;
  private Path folder;

  @BeforeEach
  void install() throws IOException {
    Prerequisites.program("redis-cli");
    shell = Shell.create();
    folder = shell.folder();
  }

  @Test
  void fiveWaysInGiveTheRegistersOfARealRedis() throws Exception {
    throughLibrary(start(0));
    throughCsv(start(1));
    throughJsonLines(start(2));
    throughServer(start(3));
    throughSpark(start(4));
    String merged =
        shell.output(
            "./headcount merge library.hll csv.hll jsonl.hll server.hll spark.hll --save all.hll");

    try (var redis = RealRedis.start()) {
      String cli = "redis-cli -p " + redis.port();
      writeCommands(FIRST, IDS);
      shell.output(cli + " --pipe <commands");
      assertThat(merged).isEqualTo(shell.output(cli + " PFCOUNT ids"));
      assertThat(HyperLogLog.fromBytes(Files.readAllBytes(folder.resolve("all.hll"))).registers())
          .containsExactly(
              shell
                  .output(cli + " PFDEBUG GETREG ids")
                  .lines()
                  .mapToInt(Integer::parseInt)
                  .toArray());
    }
  }

  @Test
  void textOfAnyAlphabetIsOneValueEverywhere() throws Exception {
    var library = HyperLogLog.create();
    library.addAll(WORDS);
    Files.write(folder.resolve("library.hll"), library.toBytes());
    write("words.csv", Stream.of("word", "é", "\"日本\"", "😀"));
    write(
        "words.jsonl",
        Stream.of("\\u00e9", "日本", "\\ud83d\\ude00").map(word -> "{\"word\":\"" + word + "\"}"));
    shell.output("./headcount count --column word words.csv --save csv.hll");
    shell.output("./headcount count --column word words.jsonl --save jsonl.hll");
    write("commands", Stream.of("PFADD ids " + String.join(" ", WORDS)));
    saveFromServer();
    runSpark("SELECT hc_sketch_agg(word) FROM VALUES ('é'), ('日本'), ('😀') AS t(word)");
    assertThat(shell.output("./headcount merge library.hll csv.hll jsonl.hll server.hll spark.hll"))
        .isEqualTo("3");
  }

  private static long start(int part) {
    return FIRST + (long) part * PART / 2;
  }

  private void throughLibrary(long from) throws IOException {
    var sketch = HyperLogLog.create();
    LongStream.range(from, from + PART).forEach(sketch::add);
    Files.write(folder.resolve("library.hll"), sketch.toBytes());
  }

  private void throughCsv(long from) throws IOException {
    write("ids.csv", Stream.concat(Stream.of("page,id"), ids(from, id -> "/home," + id)));
    shell.output("./headcount count --column id ids.csv --save csv.hll");
  }

  private void throughJsonLines(long from) throws IOException {
    write("ids.jsonl", ids(from, id -> "{\"id\":" + (id % 2 == 0 ? id : "\"" + id + "\"") + "}"));
    shell.output("./headcount count --column id ids.jsonl --save jsonl.hll");
  }

  private void throughServer(long from) throws Exception {
    writeCommands(from, PART);
    saveFromServer();
  }

  private void throughSpark(long from) throws IOException {
    runSpark("SELECT hc_sketch_agg(id) FROM range(" + from + ", " + (from + PART) + ")");
  }

  private void saveFromServer() throws Exception {
    try (var server = Service.start(shell, "serve --dir data")) {
      String cli = "redis-cli -p " + server.port();
      shell.output(cli + " --pipe <commands && " + cli + " GET ids >server.hll");
    }
  }

  private void runSpark(String query) throws IOException {
    Files.writeString(folder.resolve("query.sql"), query);
    Files.writeString(folder.resolve("Job.java"), SPARK_JOB);
    Shell.Result result = shell.run(Shell.SPARK_JAVA + " Job.java");
    assertThat(result.status()).as(result.err()).isZero();
  }

  private void writeCommands(long from, int count) throws IOException {
    write(
        "commands",
        LongStream.iterate(from, first -> first < from + count, first -> first + 1000)
            .mapToObj(first -> LongStream.range(first, first + 1000).mapToObj(Long::toString))
            .map(batch -> batch.collect(joining(" ", "PFADD ids ", ""))));
  }

  private static Stream<String> ids(long from, LongFunction<String> line) {
    return LongStream.range(from, from + PART).mapToObj(line);
  }

  private void write(String name, Stream<String> lines) throws IOException {
    Files.write(folder.resolve(name), lines.toList());
  }
}
