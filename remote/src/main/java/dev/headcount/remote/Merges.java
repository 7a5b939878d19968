package dev.headcount.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import redis.clients.jedis.Protocol.Command;

/** Merges Redis values into a server's keys. */
final class Merges {
  /*
   * PFMERGE takes only keys, so the value has to become one for a moment. Inside a transaction no
   * client sees that key, and neither an error nor a lost connection can leave it behind.
   *
   * A transaction goes on after a failed command. So it gives a life only to a key that it creates;
   * the life of an existing key is changed afterwards, once that is known to hold a sketch.
   */

  /** PTTL's answer for a key that never expires. */
  static final long FOR_EVER = -1;

  private static final byte[] EMPTY = RedisFormat.write(HyperLogLog.create());
  private static final byte[] SCRATCH = (":merging:" + UUID.randomUUID()).getBytes(UTF_8);

  /** MULTI, five commands and EXEC. */
  private static final int REPLIES_EACH = 7;

  private Merges() {}

  /** Decides a key's life in milliseconds from what it has and what was offered. */
  interface LifeRule {
    long life(long present, long offered);
  }

  /** Returns the entries whose keys hold something else than a sketch, and were left alone. */
  static List<Entry> run(Link link, List<Entry> entries, LifeRule rule) throws IOException {
    for (Entry entry : entries) {
      sendTransaction(link, entry);
    }
    List<Reply> replies = link.replies();
    for (Reply reply : replies) {
      reply.check();
    }
    var refused = new ArrayList<Entry>();
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      List<Reply> results = replies.get((i + 1) * REPLIES_EACH - 1).elements();
      Reply created = results.get(0);
      Reply merged = results.get(2);
      if (merged.isWrongType()) {
        refused.add(entry);
        continue;
      }
      for (Reply result : results) {
        result.check();
      }
      if (created.isNull()) {
        long present = results.get(4).number();
        sendLife(link, entry.key(), present, rule.life(present, entry.life()));
      }
    }
    link.confirm();
    return refused;
  }

  /** Queues a SET that leaves an existing key alone, and then replies with null. */
  static void sendCreate(Link link, byte[] key, byte[] value, long life) throws IOException {
    if (life == FOR_EVER) {
      link.send(Command.SET, key, value, "NX");
    } else {
      link.send(Command.SET, key, value, "NX", "PX", life);
    }
  }

  private static void sendTransaction(Link link, Entry entry) throws IOException {
    byte[] key = entry.key();
    // Starting with the key's own name, it passes an access rule that allows a prefix.
    byte[] scratch = ByteBuffer.allocate(key.length + SCRATCH.length).put(key).put(SCRATCH).array();
    link.send(Command.MULTI);
    sendCreate(link, key, EMPTY, entry.life());
    link.send(Command.SET, scratch, entry.value());
    link.send(Command.PFMERGE, key, scratch);
    link.send(Command.DEL, scratch);
    link.send(Command.PTTL, key);
    link.send(Command.EXEC);
  }

  private static void sendLife(Link link, byte[] key, long present, long wanted)
      throws IOException {
    if (wanted == present) {
      return;
    }
    if (wanted == FOR_EVER) {
      link.send(Command.PERSIST, key);
    } else {
      link.send(Command.PEXPIRE, key, wanted);
    }
  }
}
