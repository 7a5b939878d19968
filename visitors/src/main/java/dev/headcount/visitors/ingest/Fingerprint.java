package dev.headcount.visitors.ingest;

import dev.headcount.visitors.store.Bookmark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The checksum of a file's first bytes, and of ever longer beginnings of them.
 *
 * <p>The whole checksum recognises content that has grown. The probes, each a 64th further on than
 * the last, recognise an older and shorter copy, and tell other content after a few bytes.
 */
final class Fingerprint {
  private static final int PROBE_SHIFT = 6;
  private static final int TAIL_BYTES = 1024;

  private final CRC32C checksum = new CRC32C();
  private ByteBuffer probes = ByteBuffer.allocate(1024);
  private long length;
  private long nextProbe = 1;
  private byte[] tail = {};

  long length() {
    return length;
  }

  /** The last few of the bytes. */
  byte[] tail() {
    return tail;
  }

  boolean endsInsideLine() {
    return tail.length > 0 && tail[tail.length - 1] != '\n' && tail[tail.length - 1] != '\r';
  }

  /** Takes in the remaining bytes of a buffer that has an array. */
  void add(ByteBuffer bytes) {
    int at = bytes.arrayOffset() + bytes.position();
    int end = at + bytes.remaining();
    if (at < end) {
      tail = Arrays.copyOfRange(bytes.array(), Math.max(at, end - TAIL_BYTES), end);
    }
    while (at < end) {
      int count = (int) Math.min(end - at, nextProbe - length);
      checksum.update(bytes.array(), at, count);
      at += count;
      length += count;
      if (length == nextProbe) {
        probe();
      }
    }
  }

  /** Reads one more stretch on the way to this length, and returns false at the stream's end. */
  boolean readTowards(long wanted, InputStream in, byte[] buffer) throws IOException {
    int count = in.readNBytes(buffer, 0, (int) Math.min(buffer.length, wanted - length));
    add(ByteBuffer.wrap(buffer, 0, count));
    return count > 0;
  }

  /** Reads to the bookmark's length or until it differs, and returns false if the stream ends. */
  boolean readUpTo(Bookmark mark, InputStream in, byte[] buffer) throws IOException {
    while (length < mark.length() && agreesWith(mark)) {
      if (!readTowards(mark.length(), in, buffer)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the probes that both have are the same. */
  private boolean agreesWith(Bookmark mark) {
    int shared = Math.min(probes.position(), mark.probes().remaining());
    return probes.slice(0, shared).equals(mark.probes().slice(0, shared));
  }

  boolean isAt(Bookmark mark) {
    return length == mark.length()
        && (int) checksum.getValue() == mark.checksum()
        && agreesWith(mark);
  }

  Bookmark toBookmark(long id, long head) {
    byte[] taken = Arrays.copyOf(probes.array(), probes.position());
    return new Bookmark(id, head, length, (int) checksum.getValue(), ByteBuffer.wrap(taken));
  }

  private void probe() {
    if (!probes.hasRemaining()) {
      probes = ByteBuffer.allocate(2 * probes.capacity()).put(probes.flip());
    }
    probes.putInt((int) checksum.getValue());
    nextProbe += Math.max(1, nextProbe >> PROBE_SHIFT);
  }
}
