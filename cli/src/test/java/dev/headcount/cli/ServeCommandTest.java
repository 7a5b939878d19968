package dev.headcount.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.server.Server;
import dev.headcount.server.ServerOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

@Timeout(120)
class ServeCommandTest {
  @TempDir Path folder;

  @Test
  void itKeepsKeysAcrossASignalAndTakesItsPasswordFromAFileOrTheEnvironment() throws Exception {
    Path file = Files.writeString(folder.resolve("password.txt"), "\uFEFFfirst\r\n");
    Process process = serve("--password-file", file).start();
    try (Jedis client = connect(process)) {
      assertThatThrownBy(() -> client.pfadd("k", "a")).hasMessageContaining("NOAUTH");
      client.auth("first");
      client.pfadd("k", "a", "b");
    } finally {
      process.destroy();
      process.waitFor();
    }

    ProcessBuilder again = serve("--appendfsync", "everysec");
    again.environment().put("HEADCOUNT_PASSWORD", "second");
    process = again.start();
    try (Jedis client = connect(process)) {
      client.auth("second");
      assertThat(client.pfcount("k")).isEqualTo(2);
      client.shutdown();
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void luaIsLoadedOnlyWithTheFirstScript() throws Exception {
    Path classes = folder.resolve("classes.txt");
    ProcessBuilder logged = serve("--appendfsync", "everysec");
    logged.command().add(1, "-Xlog:class+load:file=" + classes);
    Process process = logged.start();
    try (Jedis client = connect(process)) {
      client.pfadd("k", "a");
      client.info("everything");
      assertThat(Files.readString(classes)).contains("RaiseRegisters").doesNotContain("org.luaj");
      assertThat(client.eval("return redis.call('PFCOUNT', 'k')")).isEqualTo(1L);
      assertThat(Files.readString(classes)).contains("org.luaj");
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void optionsThatCannotBeMeantAreBadUsage() {
    assertThat(refusal("--port", 70_000)).contains("from 0 to 65535");
    assertThat(refusal("--maxmemory", "lots")).contains("is not a size");
    assertThat(refusal("--compact-after", "lots"))
        .contains("--compact-after: 'lots' is not a size");
    assertThat(refusal("--password", "")).contains("the password is empty");
    assertThat(refusal("--tls-cert", "cert.pem")).contains("both --tls-cert and --tls-key");
    assertThat(refusal("--appendfsync", "no")).containsIgnoringCase("everysec");
  }

  @Test
  void aPortOrFolderThatIsTakenIsNamed() throws IOException {
    try (var first = Server.start(new ServerOptions(folder).port(0))) {
      assertThat(Run.of("serve", "--port", 0, "--dir", folder).failure(1))
          .contains(folder + " is in use");
      assertThat(
              Run.of("serve", "--port", first.port(), "--dir", folder.resolve("other")).failure(1))
          .contains(
              "cannot listen on 127.0.0.1:" + first.port() + ": Address already in use",
              "choose another --port");
    }
  }

  private ProcessBuilder serve(String option, Object value) {
    return Run.process("serve", "--port", 0, "--dir", folder.resolve("data"), option, value);
  }

  private Jedis connect(Process process) throws IOException {
    String line = process.inputReader().readLine();
    assertThat(line)
        .startsWith("Listening on redis://127.0.0.1:")
        .endsWith(folder.resolve("data").toString());
    return new Jedis("127.0.0.1", URI.create(line.split("[ ,]", -1)[2]).getPort(), 60_000);
  }

  private String refusal(String option, Object value) {
    return Run.of("serve", "--dir", folder, option, value).failure(2);
  }
}
