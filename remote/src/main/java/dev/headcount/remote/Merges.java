package dev.headcount.remote;

import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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

  /** MULTI, five commands and EXEC. */
  private static final int REPLIES_EACH = 7;

  private Merges() {}

  /** Decides a key's life in milliseconds from what it has and what was offered. */
  interface LifeRule {
    long life(long present, long offered);
  }

  /** What became of an entry. A key that is not merged is left as it was. */
  enum Result {
    MERGED,
    /** Merged, and never to expire, though one of the two had a TTL. */
    LOST_TTL,
    NOT_A_SKETCH,
    FORBIDDEN
  }

  /** Returns a result for each entry. */
  static List<Result> run(Link link, List<StringEntry> entries, LifeRule rule) throws IOException {
    for (StringEntry entry : entries) {
      sendTransaction(link, entry);
    }
    List<Reply> replies = link.replies();
    var results = new ArrayList<Result>();
    for (int i = 0; i < entries.size(); i++) {
      List<Reply> own = replies.subList(i * REPLIES_EACH, (i + 1) * REPLIES_EACH);
      results.add(finish(link, entries.get(i), own, rule));
    }
    link.confirm();
    return results;
  }

  /** Reads one transaction's replies, and queues the change of life that it calls for. */
  private static Result finish(Link link, StringEntry entry, List<Reply> replies, LifeRule rule)
      throws IOException {
    for (Reply reply : replies) {
      if (reply.isKeyForbidden()) {
        return Result.FORBIDDEN;
      }
      reply.check();
    }
    List<Reply> results = replies.get(REPLIES_EACH - 1).elements();
    Reply created = results.get(0);
    Reply merged = results.get(2);
    if (merged.isWrongType()) {
      return Result.NOT_A_SKETCH;
    }
    for (Reply result : results) {
      result.check();
    }
    if (!created.isNull()) {
      return Result.MERGED;
    }
    long present = results.get(4).number();
    long life = rule.life(present, entry.life());
    if (life != present) {
      sendLife(link, entry.key(), life);
    }
    return life == FOR_EVER && present != entry.life() ? Result.LOST_TTL : Result.MERGED;
  }

  /** Queues a SET that leaves an existing key alone, and then replies with null. */
  static void sendCreate(Link link, byte[] key, byte[] value, long life) throws IOException {
    if (life == FOR_EVER) {
      link.send(Command.SET, key, value, "NX");
    } else {
      link.send(Command.SET, key, value, "NX", "PX", life);
    }
  }

  private static void sendTransaction(Link link, StringEntry entry) throws IOException {
    byte[] key = entry.key();
    byte[] scratch = ScratchKey.of(key);
    link.send(Command.MULTI);
    sendCreate(link, key, EMPTY, entry.life());
    link.send(Command.SET, scratch, entry.value());
    link.send(Command.PFMERGE, key, scratch);
    link.send(Command.DEL, scratch);
    link.send(Command.PTTL, key);
    link.send(Command.EXEC);
  }

  /** Queues the command that gives a key this life. */
  static void sendLife(Link link, byte[] key, long wanted) throws IOException {
    if (wanted == FOR_EVER) {
      link.send(Command.PERSIST, key);
    } else {
      link.send(Command.PEXPIRE, key, wanted);
    }
  }
}
