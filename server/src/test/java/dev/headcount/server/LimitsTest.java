package dev.headcount.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The manual's limits, at their very edges. Those that need a heap of their own are left out. */
class LimitsTest extends ServerFixture {
  @BeforeEach
  void startQuickly() throws IOException {
    start(options -> options.sync(ServerOptions.Sync.EVERYSEC));
  }

  @Test
  void theLargestRequestBeforeLoginIsRead() throws IOException {
    start(options -> options.password("secret"));
    Object[] largest = Collections.nCopies(10, "a".repeat(16 << 10)).toArray();
    assertThat(wire.call(largest)).startsWith("-ERR unknown command");
    assertThat(wire.ask("AUTH secret")).isEqualTo("+OK");
  }

  @Test
  void theLongestInlineCommandRuns() {
    wire.send("ECHO " + "x".repeat((64 << 10) - 5) + "\n");
    assertThat(wire.read()).hasSize((64 << 10) - 4);
  }

  @Test
  void aTransactionMayGoAQuarterPastTheMemoryLimit() {
    wire.ask("CONFIG SET maxmemory 1000000");
    wire.pipeline("MULTI", "SET a " + "x".repeat(1_240_000), "SET b 1");
    assertThat(wire.pipeline("EXEC", "FLUSHALL")).containsExactly("*[+OK, +OK]", "+OK");
    wire.pipeline("MULTI", "SET a " + "x".repeat(1_260_000), "SET b 1");
    assertThat(wire.ask("EXEC")).startsWith("-OOM undone");
    assertThat(wire.ask("DBSIZE")).isEqualTo(":0");
  }

  @Test
  void aScriptMayHaveOneMebibyte() {
    String longest = " ".repeat((1 << 20) - 8) + "return 1";
    assertThat(wire.call("EVAL", longest, 0)).isEqualTo(":1");
    assertThat(wire.call("EVAL", longest + " ", 0)).contains("limited to 1 MiB");
  }

  @Test
  void aScriptsReplyMayNestAThousandTables() {
    String script = "local t = 7 for i = 1, tonumber(ARGV[1]) do t = {t} end return t";
    assertThat(wire.call("EVAL", script, 0, 1000))
        .isEqualTo("*[".repeat(1000) + ":7" + "]".repeat(1000));
    assertThat(wire.call("EVAL", script, 0, 1001)).endsWith("nests too deeply");
  }

  @Test
  void aScriptMayNestTwoThousandCallsWithItsOwn() {
    String script =
        "local function f(n) return n == 1 and 1 or 1 + f(n - 1) end return 0 + f(0 + ARGV[1])";
    assertThat(wire.call("EVAL", script, 0, 1999)).isEqualTo(":1999");
    assertThat(wire.call("EVAL", script, 0, 2000)).contains("stack overflow");
  }

  @Test
  void aCommandTakesAllThatUnpackMayGive() {
    String script =
        "local t = {} for i = 1, tonumber(ARGV[1]) do t[i] = i end"
            + " return redis.call('SADD', 'k', unpack(t))";
    assertThat(wire.call("EVAL", script, 0, 7999)).isEqualTo(":7999");
    assertThat(wire.call("EVAL", script, 0, 8000)).contains("too many results to unpack");
  }

  @Test
  void theReplicaAfterTheSixtyFourthIsRefused() {
    for (int i = 0; i < 64; i++) {
      assertThat(askForCopy()).startsWith("+FULLRESYNC");
    }
    assertThat(askForCopy()).isEqualTo("-ERR a server has at most 64 replicas");
    assertThat(wire.info("connected_slaves")).isEqualTo("64");
  }

  @Test
  void onlyTheFirst128CodesOfErrorsAreCountedApart() {
    for (int code = 1; code <= 129; code++) {
      wire.call("EVAL", "return {err = ARGV[1]}", 0, "E" + code + " made up");
    }
    assertThat(wire.ask("INFO errorstats")).contains("errorstat_E128:").doesNotContain("E129");
    assertThat(wire.info("total_error_replies")).isEqualTo("129");
  }

  @Test
  void theLast160SpikesAreKept() throws IOException {
    var nanos = new AtomicLong();
    start(options -> options.nanos(() -> nanos.addAndGet(1_000_000)));
    wire.ask("CONFIG SET latency-monitor-threshold 1");
    for (int second = 1; second <= 160; second++) {
      millis.addAndGet(1000);
      wire.ask("PING");
    }
    assertThat(wire.ask("LATENCY HISTORY command"))
        .startsWith("*[*[:1800000001, ")
        .contains("*[:1800000160, ");
  }

  @Test
  void theSlowLogShows32PartsOf128Bytes() {
    String most = "EXISTS" + (" " + "x".repeat(128)).repeat(31);
    List<String> replies =
        wire.pipeline(
            "CONFIG SET slowlog-log-slower-than 0",
            most,
            "SLOWLOG GET 1",
            most + "y",
            "SLOWLOG GET 1",
            most + " y",
            "SLOWLOG GET 1");
    assertThat(replies.get(2)).contains(most.replace(" ", ", $") + "]");
    assertThat(replies.get(4)).contains("x... (1 more bytes)]");
    assertThat(replies.get(6)).contains("x, $... (2 more arguments)]");
  }

  @Test
  void aMonitorSeesARequestOf128KibibytesWhole() {
    Wire monitor = connect();
    monitor.ask("MONITOR");
    String text = "x".repeat((128 << 10) - Wire.encode("ECHO").length() - "$131049\r\n".length());
    wire.pipeline("ECHO " + text, "ECHO " + text + "x");
    assertThat(monitor.read()).endsWith(text + '"');
    assertThat(monitor.read()).endsWith("more bytes)\"");
  }

  @Test
  void theLargestSizeOutlastsARestartAndALargerOneIsRefused() throws IOException {
    String largest = "9".repeat(18);
    wire.pipeline("CONFIG SET hll-sparse-max-bytes " + largest, "CONFIG REWRITE");
    assertThat(wire.ask("CONFIG SET hll-sparse-max-bytes 1000000t")).endsWith("is too large");
    start();
    assertThat(wire.ask("CONFIG GET hll-sparse-max-bytes")).contains(largest);
  }

  private String askForCopy() {
    return connect().pipeline("REPLCONF capa eof", "PSYNC ? -1").get(1);
  }
}
