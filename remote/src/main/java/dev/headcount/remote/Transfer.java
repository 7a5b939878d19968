package dev.headcount.remote;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.headcount.remote.Migration.Outcome;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.sketch.SketchFormat;
import dev.headcount.sketch.SketchFormatException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;

/**
 * Puts one batch of a migration into the target: creates what is missing, merges sketches into
 * sketches, and checks their counts.
 *
 * <p>Each round trip carries values one way only. A server may stop reading until its replies are
 * taken, and we take none until all is sent.
 */
final class Transfer {
  static final String CONFLICT = "the target holds something else";
  static final String FORBIDDEN = "the target's user may not read and write it";

  /** Hears of each key when it is done. */
  interface Listener {
    void done(byte[] key, Outcome outcome, String reason) throws IOException;
  }

  /** A sketch, and its outcome unless the check fails. */
  private record Sent(StringEntry entry, HyperLogLog sketch, Outcome outcome) {}

  private final Link target;
  private final Listener listener;
  private final List<Sent> sketches = new ArrayList<>();
  private final long start = System.nanoTime();

  Transfer(Link target, Listener listener) {
    this.target = target;
    this.listener = listener;
  }

  /** Returns how many keys lost a TTL by merging with one that had none. */
  int run(List<StringEntry> entries) throws IOException {
    List<Sent> mergeable = compare(create(entries));
    List<Merges.Result> results =
        Merges.run(target, mergeable.stream().map(Sent::entry).toList(), Transfer::longerLife);
    int lostTtls = 0;
    for (int i = 0; i < results.size(); i++) {
      Sent sent = mergeable.get(i);
      // A key that had all of the sketch and no TTL is as an earlier run left it, and lost nothing.
      boolean isChanged = sent.outcome == Outcome.MERGED || sent.entry.life() == Merges.FOR_EVER;
      lostTtls += results.get(i) == Merges.Result.LOST_TTL && isChanged ? 1 : 0;
      switch (results.get(i)) {
        case MERGED, LOST_TTL -> sketches.add(sent);
        case NOT_A_SKETCH -> listener.done(sent.entry.key(), Outcome.SKIPPED, CONFLICT);
        case FORBIDDEN -> listener.done(sent.entry.key(), Outcome.SKIPPED, FORBIDDEN);
      }
    }
    verify();
    return lostTtls;
  }

  /** Returns the entries whose keys the target already has. */
  private List<StringEntry> create(List<StringEntry> entries) throws IOException {
    for (StringEntry entry : entries) {
      Merges.sendCreate(target, entry.key(), entry.value(), entry.life());
    }
    List<Reply> replies = target.replies();
    var existing = new ArrayList<StringEntry>();
    for (int i = 0; i < entries.size(); i++) {
      StringEntry entry = entries.get(i);
      if (replies.get(i).isKeyForbidden()) {
        listener.done(entry.key(), Outcome.SKIPPED, FORBIDDEN);
        continue;
      }
      if (replies.get(i).isNull()) {
        existing.add(entry);
        continue;
      }
      HyperLogLog sketch = asSketch(entry.value());
      if (sketch == null) {
        listener.done(entry.key(), Outcome.COPIED, "");
      } else {
        sketches.add(new Sent(entry, sketch, Outcome.COPIED));
      }
    }
    return existing;
  }

  /** Returns the entries that are sketches on both sides. */
  private List<Sent> compare(List<StringEntry> existing) throws IOException {
    for (StringEntry entry : existing) {
      target.send(Command.GET, entry.key());
    }
    List<Reply> replies = target.replies();
    var mergeable = new ArrayList<Sent>();
    for (int i = 0; i < existing.size(); i++) {
      StringEntry entry = existing.get(i);
      if (replies.get(i).isKeyForbidden()) {
        listener.done(entry.key(), Outcome.SKIPPED, FORBIDDEN);
        continue;
      }
      byte[] held = valueOf(replies.get(i));
      HyperLogLog ours = asSketch(entry.value());
      HyperLogLog theirs = asSketch(held);
      if (ours != null && theirs != null) {
        Outcome outcome = covers(theirs, ours) ? Outcome.UNCHANGED : Outcome.MERGED;
        mergeable.add(new Sent(entry, ours, outcome));
      } else if (Arrays.equals(held, entry.value())) {
        listener.done(entry.key(), Outcome.UNCHANGED, "");
      } else {
        listener.done(entry.key(), Outcome.SKIPPED, CONFLICT);
      }
    }
    return mergeable;
  }

  /** Reads value and count in one transaction, since clients may be adding to the key. */
  private void verify() throws IOException {
    for (Sent sent : sketches) {
      byte[] key = sent.entry.key();
      target.send(Command.MULTI);
      target.send(Command.GET, key);
      // Given two keys, PFCOUNT counts afresh, and writes no cached count into the value.
      target.send(Command.PFCOUNT, key, key);
      target.send(Command.EXEC);
    }
    List<Reply> replies = target.replies();
    for (int i = 0; i < sketches.size(); i++) {
      Sent sent = sketches.get(i);
      String fault =
          replies.get(4 * i + 1).isKeyForbidden() || replies.get(4 * i + 2).isKeyForbidden()
              ? FORBIDDEN
              : fault(sent, replies.get(4 * i + 3).elements());
      listener.done(sent.entry.key(), fault.isEmpty() ? sent.outcome : Outcome.UNVERIFIED, fault);
    }
  }

  private String fault(Sent sent, List<Reply> valueAndCount) throws IOException {
    Reply value = valueAndCount.get(0);
    if (!value.isWrongType() && value.isNull()) {
      long life = sent.entry.life();
      boolean mayHaveExpired =
          life != Merges.FOR_EVER && life <= NANOSECONDS.toMillis(System.nanoTime() - start) + 1;
      return mayHaveExpired ? "" : "it is gone from the target, which may be evicting keys";
    }
    HyperLogLog held = asSketch(valueOf(value));
    if (held == null || !covers(held, sent.sketch)) {
      return "the target's value lacks some of the source's";
    }
    boolean agrees = valueAndCount.get(1).number() == held.estimate().value();
    return agrees ? "" : "the target's count is not the one that its value gives";
  }

  /** So that nothing expires sooner than it would have on either server. */
  static long longerLife(long present, long offered) {
    return present == Merges.FOR_EVER || offered == Merges.FOR_EVER
        ? Merges.FOR_EVER
        : Math.max(present, offered);
  }

  private static boolean covers(HyperLogLog whole, HyperLogLog part) {
    // A merge only raises registers, so it changes the histogram if it changes anything.
    return Arrays.equals(HyperLogLog.union(whole, part).histogram(), whole.histogram());
  }

  private static byte @Nullable [] valueOf(Reply reply) throws IOException {
    return reply.isWrongType() || reply.isNull() ? null : reply.bytes();
  }

  /** Null for a plain string, which a damaged sketch also is. */
  private static @Nullable HyperLogLog asSketch(byte @Nullable [] value) {
    try {
      return value != null && SketchFormat.REDIS.matches(value) ? RedisFormat.read(value) : null;
    } catch (SketchFormatException e) {
      return null;
    }
  }
}
