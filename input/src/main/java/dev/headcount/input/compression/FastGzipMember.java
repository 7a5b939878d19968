package dev.headcount.input.compression;

import com.intel.gkl.compression.IntelInflater;
import dev.headcount.input.BulkStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** One member of a gzip file, unpacked by ISA-L, which is over twice as fast as the JDK's zlib. */
final class FastGzipMember extends BulkStream {
  /*
   * ISA-L comes through Intel's GKL, which says neither how much input it has used nor that the
   * member has ended. So it gets pieces so small that their output always fits, and each is used
   * up. Once a piece gives no output, the member may have ended, and it has if its trailer, the
   * checksum and length of all the output, lies in that piece or the one before.
   */

  /** A smaller file is unpacked in less time than the library takes to load. */
  private static final long MIN_FILE_BYTES = 8 << 20;

  private static final int PIECE_BYTES = 4096;

  /** Two bits can stand for 258 bytes. The extra is for bits left from the piece before. */
  private static final int OUTPUT_BYTES = (PIECE_BYTES + 512) * 4 * 258;

  private final InputStream packed;
  private final IntelInflater inflater = new IntelInflater(true);
  private final CRC32 checksum = new CRC32();
  private final byte[] pieces = new byte[2 * PIECE_BYTES];
  private final byte[] output;

  /** The length of the last piece. The stream stays at its start, to look for the trailer there. */
  private int lastPiece;

  private long total;
  private int position;
  private int limit;
  private boolean isEnded;

  private FastGzipMember(InputStream packed, byte[] output) throws IOException {
    // This reads the header, and no more.
    new GzipCompressorInputStream(CloseShieldInputStream.wrap(packed)).close();
    this.packed = packed;
    this.output = output;
  }

  /** Whether it pays for a file of this size, and its native code runs here. */
  static boolean suits(long size) {
    return size >= MIN_FILE_BYTES
        && Set.of("amd64", "x86_64").contains(System.getProperty("os.arch"))
        && Library.IS_LOADED;
  }

  /** Opens the members of one file. */
  static Members.Opener opener() {
    byte[] output = new byte[OUTPUT_BYTES];
    return in -> new FastGzipMember(in, output);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, limit - position);
    System.arraycopy(output, position, bytes, offset, count);
    position += count;
    return count;
  }

  @Override
  public synchronized void close() {
    isEnded = true;
    inflater.end();
  }

  /** Returns whether there is output. It shares a lock with close, which frees native memory. */
  private synchronized boolean fill() throws IOException {
    while (position == limit && !isEnded) {
      packed.mark(pieces.length);
      int filled = packed.readNBytes(pieces, 0, lastPiece + PIECE_BYTES);
      packed.reset();
      position = 0;
      limit = filled > lastPiece ? inflate(lastPiece, filled) : 0;
      int end = limit == 0 ? endOfTrailer(filled) : -1;
      isEnded = end >= 0;
      if (!isEnded && filled == lastPiece) {
        throw new IOException("it ends too soon, or its checksum does not match");
      }
      packed.skipNBytes(isEnded ? end : lastPiece);
      lastPiece = filled - lastPiece;
    }
    return position < limit;
  }

  private int inflate(int from, int to) throws IOException {
    int count;
    try {
      inflater.setInput(pieces, from, to - from);
      count = inflater.inflate(output, 0, output.length);
    } catch (RuntimeException damage) {
      throw new IOException(damage.getMessage(), damage);
    }
    checksum.update(output, 0, count);
    total += count;
    return count;
  }

  private int endOfTrailer(int filled) {
    long trailer = checksum.getValue() | (total << Integer.SIZE);
    ByteBuffer words = ByteBuffer.wrap(pieces).order(ByteOrder.LITTLE_ENDIAN);
    for (int end = Long.BYTES; end <= filled; end++) {
      if (words.getLong(end - Long.BYTES) == trailer) {
        return end;
      }
    }
    return -1;
  }

  private static final class Library {
    static final boolean IS_LOADED = new IntelInflater(true).load(null);

    private Library() {}
  }
}
