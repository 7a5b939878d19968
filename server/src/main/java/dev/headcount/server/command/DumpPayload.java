package dev.headcount.server.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.RequestParser;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * What DUMP replies for a string: the type 0, the string as in an RDB file, a version of two bytes
 * and a CRC-64, both little-endian.
 */
final class DumpPayload {
  /** Old enough for every Redis since 5.0 to read. */
  private static final short VERSION = 9;

  private static final int TRAILER_BYTES = Short.BYTES + Long.BYTES;
  private static final int LENGTH_32 = 0x80;
  private static final int LENGTH_64 = 0x81;
  private static final int INTEGER_8 = 0xc0;
  private static final int INTEGER_16 = 0xc1;
  private static final int INTEGER_32 = 0xc2;
  private static final int COMPRESSED = 0xc3;

  /** Three bytes of LZF stand for at most 264. */
  private static final int MAX_EXPANSION = 88;

  private static final long[] CRC_TABLE =
      LongStream.range(0, 256).map(DumpPayload::crcOfByte).toArray();

  private DumpPayload() {}

  static byte[] write(byte[] string) {
    int lengthBytes = string.length < 1 << 6 ? 1 : string.length < 1 << 14 ? 2 : 5;
    var out = ByteBuffer.allocate(1 + lengthBytes + string.length + TRAILER_BYTES).put((byte) 0);
    switch (lengthBytes) {
      case 1 -> out.put((byte) string.length);
      case 2 -> out.putShort((short) (0x4000 | string.length));
      default -> out.put((byte) LENGTH_32).putInt(string.length);
    }
    out.put(string).order(ByteOrder.LITTLE_ENDIAN).putShort(VERSION);
    return out.putLong(crc(out.array(), out.position())).array();
  }

  /**
   * Reads a payload of any version, since none has changed how strings are written.
   *
   * @param allocating told how many bytes a compressed string is about to take
   */
  static byte[] read(byte[] payload, LongConsumer allocating) {
    int checked = payload.length - Long.BYTES;
    if (payload.length < TRAILER_BYTES
        || ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN).getLong(checked)
            != crc(payload, checked)) {
      throw new ErrorReply("ERR DUMP payload version or checksum are wrong");
    }
    var in = ByteBuffer.wrap(payload, 0, payload.length - TRAILER_BYTES);
    try {
      if (in.get() != 0) {
        throw Refusals.lacking("RESTORE of anything but a string");
      }
      return readString(in, allocating);
    } catch (BufferUnderflowException e) {
      throw malformed();
    }
  }

  static long crc(byte[] bytes, int length) {
    long crc = 0;
    for (int i = 0; i < length; i++) {
      crc = CRC_TABLE[((int) crc ^ bytes[i]) & 0xff] ^ crc >>> 8;
    }
    return crc;
  }

  private static byte[] readString(ByteBuffer in, LongConsumer allocating) {
    int first = in.get() & 0xff;
    return switch (first) {
      case INTEGER_8 -> decimal(in.get());
      case INTEGER_16 -> decimal(Short.reverseBytes(in.getShort()));
      case INTEGER_32 -> decimal(Integer.reverseBytes(in.getInt()));
      case COMPRESSED -> {
        int packed = readLength(in, in.get() & 0xff, in.remaining());
        long most = Math.min(RequestParser.MAX_BULK_BYTES, (long) packed * MAX_EXPANSION);
        int length = readLength(in, in.get() & 0xff, most);
        allocating.accept(length);
        yield decompress(ByteBuffer.wrap(take(in, packed)), new byte[length]);
      }
      default -> take(in, readLength(in, first, in.remaining()));
    };
  }

  private static int readLength(ByteBuffer in, int first, long most) {
    long length =
        switch (first) {
          case LENGTH_32 -> in.getInt();
          case LENGTH_64 -> in.getLong();
          default ->
              first < 0x40 ? first : first < 0x80 ? (first & 0x3f) << 8 | (in.get() & 0xff) : -1;
        };
    if (length < 0 || length > most) {
      throw malformed();
    }
    return (int) length;
  }

  /** LZF: each control byte starts 1 to 32 literal bytes, or a copy of earlier output. */
  private static byte[] decompress(ByteBuffer in, byte[] out) {
    int size = 0;
    while (in.hasRemaining()) {
      int control = in.get() & 0xff;
      int kind = control >>> 5;
      int length = kind == 0 ? control + 1 : 2 + kind + (kind == 7 ? in.get() & 0xff : 0);
      int distance = kind == 0 ? 0 : ((control & 0x1f) << 8 | (in.get() & 0xff)) + 1;
      if (length > out.length - size || distance > size) {
        throw malformed();
      }
      for (int end = size + length; size < end; size++) {
        out[size] = kind == 0 ? in.get() : out[size - distance];
      }
    }
    if (size != out.length) {
      throw malformed();
    }
    return out;
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static byte[] decimal(int number) {
    return Integer.toString(number).getBytes(ISO_8859_1);
  }

  private static ErrorReply malformed() {
    return new ErrorReply("ERR Bad data format");
  }

  private static long crcOfByte(long value) {
    long crc = value;
    for (int bit = 0; bit < 8; bit++) {
      crc = crc >>> 1 ^ (-(crc & 1) & 0x95ac9329ac4bc9b5L);
    }
    return crc;
  }
}
