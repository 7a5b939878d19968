package dev.headcount.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests of a server on a free port, whose clock moves only when they move it. */
abstract class ServerFixture {
  @TempDir Path folder;

  final AtomicLong millis = new AtomicLong(1_800_000_000_000L);
  final List<String> warnings = new CopyOnWriteArrayList<>();
  private final List<Wire> wires = new ArrayList<>();
  Server server;
  Wire wire;

  /** Stops the server if one runs, starts one on the same folder, and connects {@link #wire}. */
  void start() throws IOException {
    start(options -> options);
  }

  void start(UnaryOperator<ServerOptions> settings) throws IOException {
    stop();
    var options = new ServerOptions(folder).port(0).warnings(warnings::add);
    server = Server.start(settings.apply(options.clock(() -> Instant.ofEpochMilli(millis.get()))));
    wire = connect();
  }

  Wire connect() {
    var another = new Wire(server.port());
    wires.add(another);
    return another;
  }

  @AfterEach
  void stop() throws IOException {
    for (Wire open : wires) {
      open.close();
    }
    wires.clear();
    if (server != null) {
      server.close();
      server = null;
    }
  }

  /** Adds the elements from {@code from} up to {@code to}, as text. */
  static String fill(Wire wire, String key, int from, int to) {
    var command = new StringBuilder("PFADD " + key);
    for (int i = from; i < to; i++) {
      command.append(' ').append(i);
    }
    return wire.ask(command.toString());
  }

  static void await(BooleanSupplier condition) {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as("tries in a minute of waiting").isLessThan(6000);
      LockSupport.parkNanos(10_000_000);
    }
  }
}
