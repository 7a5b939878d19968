package dev.headcount.input.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.input.Column;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Read;
import dev.headcount.input.Selection;
import dev.headcount.input.Source;
import dev.headcount.testkit.Collector;
import dev.headcount.testkit.ServerLog;
import dev.headcount.testkit.Visit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A log's format is found from its content. */
class RecognitionTest {
  private static final String REST = " [10/Mar/2025:12:00:00 +0000] \"GET /a HTTP/1.1\" 200 12\n";

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Visit> visits =
      Stream.generate(() -> Visit.random(random, Instant.parse("2025-03-10T12:00:00Z"), 50, true))
          .limit(60)
          .toList();

  @ParameterizedTest
  @EnumSource
  void everyServerGivesTheSameColumnsUnderAnyNameAndInAnyCollector(ServerLog server)
      throws IOException {
    Selection columns =
        Selection.of(
            Column.named("ip"),
            Column.named("method"),
            Column.named("path"),
            Column.named("status"),
            Column.optional("agent"));
    List<String> expected =
        visits.stream()
            .map(
                v ->
                    String.join(
                        "|",
                        v.client(),
                        "GET",
                        v.target(),
                        "" + v.status(),
                        server.logs("agent") ? v.agent() : ""))
            .toList();
    for (Collector collector : Collector.values()) {
      String name = List.of("stdin", "a.log", "a.csv", "a.json").get(random.nextInt(4));
      Read read = Read.of(Read.source(name, text(server, collector)), Read.DEFAULTS, columns, 700);
      assertThat(read.lines()).as("%s", collector).isEqualTo(expected);
      assertThat(read.notes())
          .as("%s", collector)
          .singleElement()
          .asString()
          .matches("found the log format " + server.format() + "([,;].*)?");
    }
    assertThat(
            Read.of(
                    Read.source("stdin", text(server, Collector.NONE)),
                    named(server.format()),
                    columns,
                    700)
                .lines())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "www.example.org %s - -",
        "www.example.org %s -",
        "\"%s, 198.51.100.1\" - -",
        "%s - [192.0.2.9] - -",
        "%s -"
      })
  void theClientIsFoundWhateverStandsAroundIt(String start) throws IOException {
    String text =
        "Mar 10 00:00:00 web1 newsyslog[411]: logfile turned over\n"
            + start.formatted("192.0.2.1")
            + REST
            + start.formatted("192.0.2.2")
            + REST;
    assertThat(Read.of("access.log", text, "ip").lines()).containsExactly("192.0.2.1", "192.0.2.2");
  }

  @Test
  void zerosThatCopytruncateLeftChangeNothing(@TempDir Path folder) throws IOException {
    String log = text(ServerLog.VIRTUAL_HOST, Collector.NONE).repeat(40);
    Path file = Files.writeString(folder.resolve("visits"), "\0".repeat(20 << 20) + log);
    List<String> expected = Read.of("a.log", log, "ip", "host").lines();
    for (Source source : List.of(Source.of(file), Read.source("stdin", Files.readAllBytes(file)))) {
      assertThat(Read.of(source, Read.DEFAULTS, Read.named("ip", "host"), Read.WHOLE).lines())
          .hasSize(2400)
          .isEqualTo(expected);
    }
  }

  @Test
  void w3cFieldsMayChangeWithinAFile() throws IOException {
    String one =
        "#Fields: date time c-ip s-ip\n" + "2025-03-10 12:00:00 192.0.2.1 10.0.0.2\n".repeat(50);
    String other =
        "#Fields: s-ip c-ip cs-uri-query time date\n"
            + "10.0.0.2 192.0.2.2 a=1, 13:00:00 2025-03-11\n".repeat(50);
    Read read =
        Read.of(
            Read.source("u_ex.log", (one + other).repeat(20)),
            Read.DEFAULTS.withThreads(3),
            Read.named("ip", "time"),
            300);
    assertThat(read.lines())
        .hasSize(2000)
        .containsOnly("192.0.2.1|2025-03-10T12:00:00Z", "192.0.2.2|2025-03-11T13:00:00Z");
    assertThat(
            Read.of(Read.source("u_ex.log", one), Read.DEFAULTS, Selection.of(Column.field(3)), 300)
                .lines())
        .containsOnly("192.0.2.1");
  }

  @Test
  void aJsonLogKeepsItsOwnPathsAndOtherJsonIsNoLog() throws IOException {
    String caddy =
        "{\"level\":\"info\",\"msg\":\"serving\"}\n" + text(ServerLog.CADDY, Collector.NONE);
    assertThat(Read.of("a.json", caddy, "msg").lines()).hasSize(61);
    assertThat(Read.of("a.json", caddy, "status", "request.remote_port").lines())
        .hasSize(60)
        .contains("200|50000");
    assertThatThrownBy(() -> Read.of("a.json", caddy, "ip", "colour"))
        .hasMessageContaining("no column 'colour'");
    assertThat(Read.of("a.json", "{\"remote_ip\":\"192.0.2.1\",\"ip\":\"x\"}\n", "ip").lines())
        .containsExactly("x");
    assertThat(Read.of("a.csv", "ip,request\nx,GET / HTTP/1.1\n", "ip").lines())
        .containsExactly("x");
  }

  @Test
  void caddysConsoleLayoutIsReadWithItsTimesAndWithoutItsOtherMessages() throws IOException {
    String line =
        "2025/03/10 12:00:0%d.529\t\u001b[34mINFO\u001b[0m\thttp.log.%s.log0\thandled request\t"
            + "{'request': {'remote_ip': '192.0.2.%1$d', 'uri': '/a'}, 'status': 200}\n"
                .replace('\'', '"');
    String text =
        "2025/03/10 12:00:00.000\tINFO\tserving initial configuration\n".repeat(3)
            + line.formatted(1, "access")
            + line.formatted(2, "error")
            + line.formatted(3, "access");
    for (String name : List.of("stdin", "a.log")) {
      Read read = Read.of(name, text, "ip", "time", "path");
      assertThat(read.lines())
          .containsExactly(
              "192.0.2.1|2025/03/10 12:00:01.529Z|/a", "192.0.2.3|2025/03/10 12:00:03.529Z|/a");
      assertThat(read.notes())
          .containsExactly("found the log format caddy, with its console layout");
    }
  }

  @Test
  void aFormatStringNamesTheHeadersThatHaproxyCaptures() throws IOException {
    String line =
        "haproxy[7]: 192.0.2.1:50000 [10/Mar/2025:12:00:00.528] web b/s1 0/0/0/0/0 200 132 - - ----"
            + " 1/1/0/0/0 0/0 {%s} {nginx} \"GET /a HTTP/1.1\"\n";
    String text =
        Stream.of("example.org|Mozilla/5.0 (X11)", "|")
            .map(headers -> "Mar 10 12:00:00 web1 " + line.formatted(headers))
            .collect(Collectors.joining());
    String format =
        "$remote_addr:$remote_port [$time_local] $_ $_ $_ $status $bytes_sent $_ {$http_host|$http_user_agent}$_\"$request\"";
    Selection columns = Read.named("ip", "host", "agent", "path");
    assertThat(Read.of(Read.source("a.log", text), named(format), columns, Read.WHOLE).lines())
        .containsExactly("192.0.2.1|example.org|Mozilla/5.0 (X11)|/a", "192.0.2.1|||/a");
  }

  @Test
  void aFileThatHasTheWantedColumnsItselfIsReadByThem() throws IOException {
    String event =
        "{'ip':'a','time':1741608000,'path':'/p','uri':'/u','remote_addr':'192.0.2.1','status':200}\n";
    assertThat(Read.of("a.jsonl", event.replace('\'', '"'), "ip", "path").lines())
        .containsExactly("a|/p");
    assertThat(
            Read.of(
                    "a.tsv",
                    "line\tuser\n"
                        + ("192.0.2.1 - -" + REST.stripTrailing() + "\tann\n")
                            .replace("\"", "'")
                            .repeat(3),
                    "user")
                .lines())
        .containsOnly("ann");
    assertThat(Read.of("a.csv", "#Fields: c-ip\nc-ip,b\nx,1\n", "c-ip").lines())
        .containsExactly("x");
  }

  @Test
  void aJsonLineWithoutAPeerHasItsHeadersClientOrIsReported() throws IOException {
    String line =
        "{'remote_addr':'','x-forward-for':'192.0.2.1','path':'/','status':200}\n"
            .replace('\'', '"');
    Read read = Read.of("a.json", line + line + line.replace("192.0.2.1", ""), "ip");
    assertThat(read.lines()).containsExactly("192.0.2.1", "192.0.2.1");
    assertThat(read.skipped()).isEqualTo(1);
  }

  @Test
  void aFieldBeforeTheReferrerHidesNothing() throws IOException {
    String line =
        "192.0.2.1 - -" + REST.stripTrailing() + " 0.003 \"https://a.example/\" \"Bot\"\n";
    assertThat(Read.of("a.log", line, "referrer", "agent").lines())
        .containsExactly("https://a.example/|Bot");
    assertThatThrownBy(() -> Read.of("a.log", "access.log.1:" + line, "ip"))
        .hasMessageContaining("no line is in");
  }

  @Test
  void manySkippedLinesAreAnErrorButAServersOwnMessagesAreNot() throws IOException {
    String log = text(ServerLog.COMBINED, Collector.NONE);
    String mixed = log + "192.0.2.1 visited /a\n".repeat(15);
    assertThatThrownBy(() -> Read.of("a.log", mixed, "ip"))
        .hasMessageContainingAll(
            "15 of 75 lines (20%)", "line 61: 192.0.2.1 visited /a", "'skip-bad'");
    assertThat(
            Read.of(Read.source("a.log", mixed), Read.skippingBad(), Read.named("ip"), Read.WHOLE)
                .skipped())
        .isEqualTo(15);
    String start = "2025/03/10 12:00:00 [notice] 1#1: start worker process 30\n".repeat(900);
    Read read = Read.of("a.log", start + log, "ip");
    assertThat(read.lines()).hasSize(60);
    assertThat(read.skipped()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"www.example.org - -", "192.0.2.%d 10.0.0.9 - -"})
  void aLogWhoseClientsCannotBeToldIsRefused(String start) {
    String text = start.replace("%d", "1") + REST + start.replace("%d", "2") + REST;
    assertThatThrownBy(() -> Read.of("access.log", text, "ip"))
        .hasMessageContaining("give 'log-format'");
  }

  @Test
  void damagedLogsGiveRowsOrAnErrorHoweverTheyAreCutIntoBlocks() throws IOException {
    byte[] marks = "\"\\ []{}:,.-/#%+|\t\r\n\0x9".getBytes(UTF_8);
    int withRows = 0;
    for (int round = 0; round < 800; round++) {
      ServerLog server = any(ServerLog.values());
      Collector collector = random.nextBoolean() ? Collector.NONE : any(Collector.values());
      String whole = text(server, collector);
      byte[] text = whole.substring(0, random.nextInt(2500)).getBytes(UTF_8);
      for (int edits = text.length == 0 ? 0 : random.nextInt(20); edits > 0; edits--) {
        text[random.nextInt(text.length)] =
            random.nextInt(5) == 0 ? (byte) random.nextInt() : marks[random.nextInt(marks.length)];
      }
      Object outcome =
          Read.outcome(Read.source("a.log", text), Read.skippingBad(), Selection.all(), 4096);
      assertThat(Read.outcome(Read.source("a.log", text), Read.skippingBad(), Selection.all(), 50))
          .isEqualTo(outcome);
      withRows += outcome instanceof Read read && !read.lines().isEmpty() ? 1 : 0;
    }
    assertThat(withRows).isGreaterThan(400);
  }

  private <T> T any(T[] values) {
    return values[random.nextInt(values.length)];
  }

  private String text(ServerLog server, Collector collector) {
    return Stream.concat(server.header().lines(), visits.stream().map(server::line))
        .map(collector::wrap)
        .collect(Collectors.joining());
  }

  private static InputSettings named(String format) {
    return new InputSettings(null, format, null, null, null, List.of(), null, false, 1, null);
  }
}
