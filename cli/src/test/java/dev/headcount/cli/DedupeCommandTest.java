package dev.headcount.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.cli.console.Terminal;
import dev.headcount.testkit.Golden;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DedupeCommandTest {
  /** Each state was made with --column email, and has seen ann and bob. */
  private static final Path GOLDEN = Path.of("src/test/resources/golden");

  @TempDir Path folder;

  @Test
  void aLogKeepsEveryDirectiveAboveItsLines() {
    String one = "#Fields: c-ip s-ip\n";
    String other = "#Fields: s-ip c-ip\n";
    String log =
        one + "192.0.2.1 x\n" + other + "y 192.0.2.1\ny 192.0.2.2\n" + one + "192.0.2.3 x\n";
    assertThat(Run.withInput(log, "dedupe", "--column", "ip").out())
        .isEqualTo(log.replace("y 192.0.2.1\n", ""));
  }

  @Test
  void printsFirstOccurrencesAsTheyWereWrittenAndReportsThem() {
    Run run = Run.withInput("b\r\na\n\nb\n\na \nc", "dedupe");

    assertThat(run.out()).isEqualTo("b\r\na\n\na \nc\n");
    assertThat(run.err()).isEqualTo("7 rows: 5 unique, 2 duplicate\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void agreesWithAnExactSetOnAnyNumberOfThreads(int threads) throws IOException {
    List<String> lines =
        new SplittableRandom(1).ints(300_000, 0, 200_000).mapToObj(n -> "line " + n).toList();
    Path first = Files.write(folder.resolve("first"), lines.subList(0, 200_000));
    Path second = Files.write(folder.resolve("second"), lines.subList(200_000, 300_000));

    String out = Run.of("dedupe", "--threads", threads, first, second).result();

    assertThat(out.equals(lines.stream().distinct().collect(joining("\n")))).isTrue();
  }

  @Test
  void keepsOneHeaderAndWholeRecordsByColumn() throws IOException {
    Path a = write("a.csv", "id,note\n1,\"two\nlines\"\n\"1\",again\n");
    Path b = write("b.csv", "\"ID\",\"note\"\r\n2,x\n1,y\n");

    assertThat(Run.of("dedupe", "--column", "id", a, b).out())
        .isEqualTo("id,note\n1,\"two\nlines\"\n2,x\n");
    assertThat(Run.of("dedupe", "--column", "id", a, write("c.csv", "note,id\nz,3\n")).failure(1))
        .contains("c.csv: its header differs");
    assertThat(Run.of("dedupe", write("joined.csv", "id\n1\nid\n2\n")).out())
        .isEqualTo("id\n1\n2\n");
  }

  @Test
  void rowsThatLackTheValueAreComparedWhole() {
    assertThat(Run.withInput("x a\na\nb\na\ny a\n", "dedupe", "--field", 2).out())
        .isEqualTo("x a\na\nb\n");
  }

  @Test
  void logLinesThatCannotBeParsedAreKeptUnlessSkippingIsAsked() throws IOException {
    String hit = "192.0.2.1 - - [03/Mar/2025:10:00:00 +0000] \"GET / HTTP/1.1\" 200 1\n";
    Path log = write("access.log", hit + "odd\nodder\n" + hit + "odd\r\n" + hit + "last");

    Run run = Run.of("dedupe", "--column", "ip", log);
    Run skipping = Run.of("dedupe", "--column", "ip", "--skip-bad", log);

    assertThat(run.out()).isEqualTo(hit + "odd\nodder\nlast\n");
    assertThat(run.err()).endsWith("7 rows: 4 unique, 3 duplicate\n");
    assertThat(skipping.out()).isEqualTo(hit);
    assertThat(skipping.err()).endsWith("7 rows: 1 unique, 2 duplicate, 4 skipped\n");
  }

  @Test
  void severalColumnsAreOneKeyWhosePartsStayApart() {
    Run run =
        Run.withInput("a,b,c\nab,c,1\na,bc,2\nab,c,3\n", "dedupe", "--column=a", "--column=b");

    assertThat(run.out()).isEqualTo("a,b,c\nab,c,1\na,bc,2\n");
  }

  @Test
  void aBloomFilterDropsNoMoreThanItSays() {
    Run run = Run.withInput(numbers(0, 50_000).repeat(2), "dedupe", "--error=1%", "--capacity=100");
    List<String> lines = run.result().lines().toList();
    int said = Integer.parseInt(run.err().replaceAll("(?s).*up to about (\\d+) .*", "$1"));

    assertThat(lines.stream().distinct().count()).isEqualTo(lines.size());
    assertThat(50_000 - lines.size()).isBetween(1, said);
    assertThat(said).isLessThanOrEqualTo(506);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads=1", "--error=0.0001"})
  void aStateCarriesWhatWasSeen(String option) throws IOException {
    Path state = write("state", "");

    assertThat(Run.withInput("a\nb\n", "dedupe", "--state", state, option).out())
        .isEqualTo("a\nb\n");
    assertThat(Run.withInput("b\nc\na\n", "dedupe", "--state", state, option).out())
        .isEqualTo("c\n");
  }

  @Test
  void aStateThatCannotServeIsNamedAndLeftAlone() throws IOException {
    Path lossy = folder.resolve("lossy");
    Run.withInput("a\n", "dedupe", "--state", lossy, "--error", 0.01).result();
    Path notes = write("notes", "my notes, not a state");

    assertThat(Run.of("dedupe", "--state", lossy).failure(1)).contains("a Bloom filter", "--error");
    assertThat(Run.of("dedupe", "--state", lossy, "--error", 0.001).failure(1)).contains("0.01");
    assertThat(Run.of("dedupe", "--state", notes).failure(1)).contains("notes: not a Headcount");
    assertThat(notes).hasContent("my notes, not a state");
    assertThat(Run.of("dedupe", "--state", folder.resolve("no/s")).failure(1)).contains("folder");
    assertThat(Run.of("dedupe", "--error", 2).failure(2)).contains("between 0 and 1");
    assertThat(Run.of("dedupe", "--capacity", 5).failure(2)).contains("--error");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads=1", "--error=0.0001"})
  void aStateRefusesOtherColumnsThanItWasMadeWith(String option) throws IOException {
    Path rows = write("rows.csv", "from,to\nann,bob\nbob,ann\n");
    String state = "--state=" + folder.resolve("one");
    String pairs = "--state=" + folder.resolve("two");
    Run.of("dedupe", option, state, "--column=form", rows).failure(1);
    Run.of("dedupe", option, state, "--column=from", rows).result();
    Run.of("dedupe", option, pairs, "--field=1", "--field=2", rows).result();

    Run other = Run.of("dedupe", option, state, "--column=to", rows);

    assertThat(other.failure(1)).contains("made with --column from, not --column to");
    assertThat(other.out()).isEmpty();
    assertThat(Run.of("dedupe", option, state, rows).failure(1)).contains("not whole rows");
    assertThat(Run.of("dedupe", option, pairs, "--field=2", "--field=1", rows).failure(1))
        .contains("made with --field 1 --field 2");
    Run.of("dedupe", option, pairs, "--field=1", "--renamed", rows).failure(1);

    Path later = write("later.csv", "absénder\nann\n");
    assertThat(Run.of("dedupe", option, state, "--column=absénder", "--renamed", later).out())
        .isEqualTo("absénder\n");
    Run.of("dedupe", option, state, "--column=absénder", later).result();
  }

  @ParameterizedTest
  @CsvSource({
    "v1-exact.state, --threads=1",
    "v1-bloom.state, --error=0.001",
    "v2-exact.state, --threads=1",
    "v2-bloom.state, --error=0.001"
  })
  void aStateOfAnyVersionOpensWholeAndThenKnowsItsColumns(String name, String option)
      throws IOException {
    Path state = Files.copy(GOLDEN.resolve(name), folder.resolve("state"));
    Path rows = write("rows.csv", "id,email\nann,bob\nbob,cy\ncy,ann\n");
    Run.of("dedupe", option, "--state", state, "--column=typo", rows).failure(1);

    assertThat(Run.of("dedupe", option, "--state", state, "--column=email", rows).result())
        .isEqualTo("id,email\nbob,cy");
    assertThat(Run.of("dedupe", option, "--state", state, "--column=email", rows).result())
        .isEqualTo("id,email");
    assertThat(Run.of("dedupe", option, "--state", state, "--column=id", rows).failure(1))
        .contains("made with --column email");
  }

  /** An exact state has a random key, so only this kind can be compared. */
  @Test
  void theGoldenBloomStateIsWrittenAgainByteForByte() throws IOException {
    Path state = folder.resolve("state");
    Run.withInput(
            "id,email\n1,ann\n2,bob\n",
            "dedupe",
            "--column=email",
            "--error=0.001",
            "--capacity=100",
            "--state",
            state)
        .result();
    byte[] written = Files.readAllBytes(state);
    assertThat(written).isEqualTo(Golden.bytes("v2-bloom.state", () -> written));
  }

  @Test
  void aStateThatIsCutOrChangedAnywhereIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(GOLDEN.resolve("v2-exact.state"));
    for (int at = 1; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= (byte) (at % 2 == 0 ? 0x80 : 0x01);
      for (byte[] bytes : List.of(changed, Arrays.copyOf(whole, at))) {
        Path state = Files.write(folder.resolve("state"), bytes);
        Run.of("dedupe", "--state", state, "--column=email", "--renamed").failure(1);
      }
    }
  }

  @Test
  void rowsThatAFullDiskRefusedAreNotRemembered() {
    Path state = folder.resolve("state");
    Run.withInput("a\n", "dedupe", "--state", state).result();
    var fullDisk =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            write(0);
          }
        };
    var silent = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    var in = new ByteArrayInputStream("a\nb\n".getBytes(UTF_8));

    int status = Main.run(new Terminal(in, fullDisk, silent, false), "dedupe", "--state=" + state);

    assertThat(status).isOne();
    assertThat(Run.withInput("a\nb\n", "dedupe", "--state", state).out()).isEqualTo("b\n");
  }

  @Test
  void aStreamIsPassedOnAtOnceAndSavedWhileIdle() throws Exception {
    Path state = folder.resolve("state");
    Process process = Run.process("dedupe", "--state", state).start();
    try (BufferedReader out = process.inputReader(UTF_8)) {
      send(process, "a\n");
      assertThat(out.readLine()).isEqualTo("a");
      assertThat(Run.of("dedupe", "--state", state).failure(1)).contains("another dedupe");
      while (!Files.exists(state)) {
        Thread.sleep(20);
      }
    } finally {
      process.destroyForcibly().waitFor();
    }

    assertThat(Run.withInput("a\nb\n", "dedupe", "--state", state).out()).isEqualTo("b\n");
  }

  @Test
  void aTerminatedRunSavesWhatItPrinted() throws Exception {
    Path state = folder.resolve("state");
    Process process = Run.process("dedupe", "--state", state).start();
    try (BufferedReader out = process.inputReader(UTF_8)) {
      send(process, "a\n");
      assertThat(out.readLine()).isEqualTo("a");
    } finally {
      // The handle signals without closing the process's input.
      process.toHandle().destroy();
      process.waitFor();
    }

    assertThat(Run.withInput("a\nb\n", "dedupe", "--state", state).out()).isEqualTo("b\n");
  }

  @Test
  void aRunStoppedWhileNobodyReadsItLosesNoRow() throws Exception {
    Path state = folder.resolve("state");
    Path input = write("input", numbers(0, 200_000));
    Process process = Run.process("dedupe", "--state", state, input).start();
    String start = new String(process.getInputStream().readNBytes(400_000), UTF_8);
    process.toHandle().destroy();
    process.waitFor();
    String printed = start + new String(process.getInputStream().readAllBytes(), UTF_8);

    List<String> rest = Run.of("dedupe", "--state", state, input).result().lines().toList();

    int resumedAt = Integer.parseInt(rest.get(0));
    assertThat(printed.startsWith(numbers(0, resumedAt))).isTrue();
    assertThat(rest.size()).isEqualTo(200_000 - resumedAt);
  }

  @Test
  void whenMemoryRunsOutItAdvisesAndTheNextRunGoesOn() throws Exception {
    Path state = folder.resolve("state");
    String all = numbers(0, 1_500_000);
    Path input = write("input", all);
    Path output = folder.resolve("output");
    ProcessBuilder small = Run.process("dedupe", "--threads=2", "--state", state, input);
    small.command().add(1, "-Xmx28m");
    Process process = small.redirectOutput(output.toFile()).start();
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);

    assertThat(process.waitFor()).isOne();
    assertThat(err).contains("out of memory after", "-Xmx", "--error").hasLineCount(1);
    String rest = Run.of("dedupe", "--state", state, input).out();
    assertThat(Files.size(output)).isPositive();
    assertThat(all.equals(Files.readString(output) + rest)).isTrue();
  }

  @Test
  void aFileThatHasBeenReadTakesNoMemory() throws Exception {
    Path files = Files.createDirectory(folder.resolve("files"));
    String rows = ("ann@example.org," + "x".repeat(100) + "\n").repeat(1500);
    for (int i = 0; i < 400; i++) {
      Files.writeString(files.resolve(i + ".csv"), "email,note\n" + rows);
    }
    ProcessBuilder small = Run.process("dedupe", "--threads=2", "--column=email", files);
    small.command().add(1, "-Xmx40m");
    Process process = small.start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).hasLineCount(2);
    assertThat(process.waitFor()).isZero();
  }

  private static void send(Process process, String text) throws IOException {
    process.getOutputStream().write(text.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  private static String numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(n -> n + "\n").collect(joining());
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }
}
