package dev.headcount.bench.soak;

import java.util.SplittableRandom;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.params.SetParams;

/**
 * Commands of every family on keys that grow, expire and are deleted, from ever new connections.
 */
final class KeyLoad {
  private static final int STEPS = 100;
  private static final int SKETCHES = 5000;
  private static final int LIFE_SECONDS = 60;

  private final SplittableRandom random = new SplittableRandom(1);
  private final HostAndPort address;

  KeyLoad(int port) {
    address = new HostAndPort("127.0.0.1", port);
  }

  /** Sends one pipeline, fails on any error reply, and returns how many commands it had. */
  int round() {
    try (var client =
        new Jedis(
            address, DefaultJedisClientConfig.builder().resp3().timeoutMillis(60_000).build())) {
      Pipeline pipeline = client.pipelined();
      for (int step = 0; step < STEPS; step++) {
        send(pipeline);
      }
      var replies = pipeline.syncAndReturnAll();
      for (Object reply : replies) {
        if (reply instanceof RuntimeException error) {
          throw error;
        }
      }
      return replies.size();
    }
  }

  private void send(Pipeline pipeline) {
    String sketch = sketch();
    pipeline.pfadd(sketch, random.longs(20).mapToObj(Long::toString).toArray(String[]::new));
    pipeline.pfcount(sketch, sketch(), sketch());
    pipeline.set("text:" + random.nextLong(), sketch, SetParams.setParams().ex(LIFE_SECONDS));
    switch (random.nextInt(10)) {
      case 0 -> pipeline.pfmerge("union:" + random.nextInt(100), sketch, sketch());
      case 1 -> pipeline.expire(sketch, LIFE_SECONDS);
      case 2 -> pipeline.del("union:" + random.nextInt(100));
      case 3 -> pipeline.bfAdd("seen", String.valueOf(random.nextInt(100_000)));
      case 4 -> pipeline.incr("counter:" + random.nextInt(1000));
      default -> pipeline.pfcount(sketch);
    }
  }

  /** Low numbers are popular, and turn dense. */
  private String sketch() {
    return "sketch:" + (int) (SKETCHES * Math.pow(random.nextDouble(), 4));
  }
}
