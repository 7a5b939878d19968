package dev.headcount.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Each queue stands for a client. */
class ByteQueueTest {
  private final ClientMemory memory = new ClientMemory(1_000_000);
  private final byte[] request = new byte[20_000];

  @Test
  void idleQueuesKeepAQuarterOfTheMemory() {
    for (int client = 0; client < 1000; client++) {
      var queue = new ByteQueue(memory);
      assertThat(queue.append(request, 0, request.length)).isTrue();
      queue.skip(request.length);
    }
    assertThat(memory.used()).isEqualTo(240_000);
  }

  @Test
  void smallQueuesMayTakeHalfAsMuchAgainAndTinyOnesAlwaysFit() {
    assertThat(new ByteQueue(memory).reserve(1_000_000)).isTrue();
    assertThat(new ByteQueue(memory).reserve((32 << 10) + 1)).isFalse();
    for (int client = 0; client < 25; client++) {
      assertThat(new ByteQueue(memory).reserve(request.length)).isTrue();
    }
    assertThat(new ByteQueue(memory).reserve((1 << 10) + 1)).isFalse();
    assertThat(new ByteQueue(memory).reserve(1 << 10)).isTrue();
  }
}
