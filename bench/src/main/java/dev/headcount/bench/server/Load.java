package dev.headcount.bench.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headcount.bench.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Commands from 50 clients. */
interface Load {
  int CLIENTS = 50;

  /** What the clients saw. */
  record Outcome(double perSecond, double p99Millis) {}

  Outcome send(int port, int commands) throws IOException, InterruptedException;

  /** One command from redis-benchmark, which draws each {@code #} in it from 0 to 999. */
  static Load of(String command, int pipeline) {
    return of(command, pipeline, CLIENTS, Keys.COUNT);
  }

  /** The same from this many clients, with each {@code #} drawn from this many numbers. */
  static Load of(String command, int pipeline, int clients, int numbers) {
    return (port, commands) -> {
      var line =
          new ArrayList<>(
              Programs.peer(
                  "redis-benchmark",
                  "-p",
                  port,
                  "-c",
                  clients,
                  "-n",
                  commands,
                  "-P",
                  pipeline,
                  "-r",
                  numbers,
                  "--csv"));
      line.addAll(List.of(command.replace("#", "__rand_int__").split(" ")));
      // The columns end in: per second, mean, least, p50, p95, p99, most.
      List<String> cells = List.of(Programs.time(line, 1).output().replace("\"", "").split(","));
      return new Outcome(
          Double.parseDouble(cells.get(cells.size() - 7)),
          Double.parseDouble(cells.get(cells.size() - 2)));
    };
  }

  /** Adds a new element to a random key and counts that key, which redis-benchmark cannot do. */
  static Load dashboard(int pipeline) {
    return (port, commands) -> {
      List<Socket> sockets = new ArrayList<>();
      try {
        while (sockets.size() < CLIENTS) {
          sockets.add(new Socket(InetAddress.getLoopbackAddress(), port));
        }
        return addAndCount(sockets, pipeline, commands);
      } finally {
        for (Socket socket : sockets) {
          socket.close();
        }
      }
    };
  }

  private static Outcome addAndCount(List<Socket> sockets, int pipeline, int commands)
      throws IOException {
    var random = new SplittableRandom(1);
    List<String> keys = IntStream.range(0, Keys.COUNT).mapToObj(Keys::name).toList();
    // Until a turn's replies are read, this holds when its requests were sent.
    long[] nanos = new long[commands / pipeline];
    byte[] buffer = new byte[1 << 16];
    long start = System.nanoTime();
    for (int turn = 0; turn < nanos.length + CLIENTS; turn++) {
      Socket socket = sockets.get(turn % CLIENTS);
      if (turn >= CLIENTS) {
        readLines(socket, pipeline, buffer);
        nanos[turn - CLIENTS] = System.nanoTime() - nanos[turn - CLIENTS];
      }
      if (turn < nanos.length) {
        var requests = new StringBuilder();
        for (int i = 0; i < pipeline; i += 2) {
          String key = keys.get(random.nextInt(Keys.COUNT));
          requests.append("*3\r\n$5\r\nPFADD\r\n$14\r\n").append(key).append("\r\n$12\r\n");
          requests.append(random.nextLong(100_000_000_000L, 1_000_000_000_000L));
          requests.append("\r\n*2\r\n$7\r\nPFCOUNT\r\n$14\r\n").append(key).append("\r\n");
        }
        nanos[turn] = System.nanoTime();
        socket.getOutputStream().write(requests.toString().getBytes(US_ASCII));
      }
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    Arrays.sort(nanos);
    return new Outcome(commands / seconds, nanos[nanos.length * 99 / 100] / 1e6);
  }

  private static void readLines(Socket socket, int lines, byte[] buffer) throws IOException {
    for (int left = lines; left > 0; ) {
      int length = socket.getInputStream().read(buffer);
      if (length < 0 || buffer[0] == '-') {
        throw new IOException("the server refused a command");
      }
      for (int i = 0; i < length; i++) {
        left -= buffer[i] == '\n' ? 1 : 0;
      }
    }
  }
}
