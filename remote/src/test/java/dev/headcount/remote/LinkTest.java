package dev.headcount.remote;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Protocol.Command;

class LinkTest {
  /** The larger value does not fit the sockets' buffers, so it is the write that waits. */
  @ParameterizedTest
  @ValueSource(ints = {1, 32 << 20})
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aServerThatNeitherReadsNorRepliesIsGivenUp(int valueBytes) throws IOException {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var link = new Link(RedisUrl.parse("redis://127.0.0.1:" + silent.getLocalPort()), 1)) {
      assertThatIOException()
          .isThrownBy(() -> link.call(Command.SET, "key", new byte[valueBytes]))
          .withMessage(link.url() + ": no reply within 1 s (for TLS, use rediss://)");
    }
  }
}
