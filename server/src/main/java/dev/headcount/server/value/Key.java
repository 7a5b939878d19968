package dev.headcount.server.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A key's name, or a set's member. It may be a view of a request's buffer, so {@link #detach} one
 * to keep it.
 */
public final class Key {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Secret, so that no client can choose names that crowd one part of a table. */
  private static final long[] SECRETS = new SecureRandom().longs(3).toArray();

  private static final long SEED = SECRETS[0];
  private static final long WORD_MIXER = SECRETS[1] | 1;
  private static final long LAST_MIXER = SECRETS[2] | 1;

  private final byte[] buffer;
  private final int offset;
  private final int length;
  private final int hash;

  /** The slot of a table that is tried first. Any number that is not negative will do. */
  private final int hint;

  public Key(byte[] name) {
    this(name, 0, name.length);
  }

  public Key(byte[] buffer, int offset, int length) {
    this(buffer, offset, length, hash(buffer, offset, length), 0);
  }

  /** Takes the name's {@link #hashCode}, and the hint that its database's prefetch gave for it. */
  public Key(byte[] buffer, int offset, int length, int hash, int hint) {
    this.buffer = buffer;
    this.offset = offset;
    this.length = length;
    this.hash = hash;
    this.hint = hint;
  }

  public byte[] buffer() {
    return buffer;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(buffer, offset, offset + length);
  }

  public int hint() {
    return hint;
  }

  public Key detach() {
    return new Key(toBytes());
  }

  public boolean is(byte[] name) {
    return is(name, 0, name.length);
  }

  public boolean is(byte[] bytes, int from, int count) {
    if (count != length) {
      return false;
    }
    if (count < Long.BYTES) {
      return Arrays.equals(buffer, offset, offset + count, bytes, from, from + count);
    }
    // Most names are a few words long, which are compared before the JDK's routine has begun.
    int last = count - Long.BYTES;
    long differing = word(buffer, offset + last) ^ word(bytes, from + last);
    differing |= word(buffer, offset) ^ word(bytes, from);
    for (int at = Long.BYTES; at < last; at += Long.BYTES) {
      differing |= word(buffer, offset + at) ^ word(bytes, from + at);
    }
    return differing == 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && is(key.buffer, key.offset, key.length);
  }

  /** From 1 to 2^31 - 1. */
  @Override
  public int hashCode() {
    return hash;
  }

  private static int hash(byte[] buffer, int offset, int length) {
    long state = mix(SEED + length, LAST_MIXER);
    int end = offset + length;
    long last = 0;
    if (length >= Long.BYTES) {
      // Outside the loop, since entering that costs more than a name of two words does.
      state = mix(state ^ word(buffer, offset), WORD_MIXER);
      for (int at = offset + Long.BYTES; at < end - Long.BYTES; at += Long.BYTES) {
        state = mix(state ^ word(buffer, at), WORD_MIXER);
      }
      last = word(buffer, end - Long.BYTES);
    } else {
      for (int at = offset; at < end; at++) {
        last = last << 8 | (buffer[at] & 0xff);
      }
    }
    return Math.max(1, (int) (mix(mix(state ^ last, WORD_MIXER), LAST_MIXER) >>> 33));
  }

  private static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  private static long mix(long a, long b) {
    return a * b ^ Math.multiplyHigh(a, b);
  }
}
