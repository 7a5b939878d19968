package dev.headcount.input.compression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;

/** The kinds of compression that are read. The first use of this class loads their libraries. */
public enum Compression {
  GZIP,
  ZSTD,
  BZIP2,
  XZ;

  static final int BUFFER_BYTES = 1 << 16;

  /** Four times what {@code xz -9} needs. */
  private static final int XZ_MEMORY_MIB = 256;

  /** Large dumps are packed with {@code --long=31}. Only a file that needs the window gets it. */
  private static final int ZSTD_WINDOW_LOG = 31;

  /** The compression of a stream that starts with these bytes, if any. */
  public static @Nullable Compression of(byte[] start) {
    if (GzipCompressorInputStream.matches(start, start.length)) {
      return GZIP;
    }
    if (XZCompressorInputStream.matches(start, start.length)) {
      return XZ;
    }
    if (BZip2CompressorInputStream.matches(start, start.length)) {
      // The library is content with three letters, which may also start a line of text.
      String next = new String(start, ISO_8859_1);
      return next.startsWith("1AY&SY", 4) || next.startsWith("\u0017rE8P", 4) ? BZIP2 : null;
    }
    return startsAsZstd(start) ? ZSTD : null;
  }

  /** A frame, or one of the 16 skippable ones. Asking the library would load native code. */
  private static boolean startsAsZstd(byte[] start) {
    int magic = start.length < 4 ? 0 : Integer.reverseBytes(ByteBuffer.wrap(start).getInt());
    return magic == 0xfd2fb528 || (magic & ~0xf) == 0x184d2a50;
  }

  /**
   * Unpacks a stream, through all the parts that were joined in it.
   *
   * @param size its length if that is known, and otherwise negative
   */
  public InputStream open(InputStream in, long size) throws IOException {
    return switch (this) {
      case GZIP ->
          new Members(
              in,
              FastGzipMember.suits(size)
                  ? FastGzipMember.opener()
                  : GzipCompressorInputStream::new);
      case BZIP2 -> new Members(in, BZip2CompressorInputStream::new);
      case ZSTD -> {
        NativeLibrary.ZSTD.load();
        yield new ZstdInputStreamNoFinalizer(in).setLongMax(ZSTD_WINDOW_LOG);
      }
      case XZ -> new XZInputStream(new BufferedInputStream(in, BUFFER_BYTES), XZ_MEMORY_MIB << 10);
    };
  }

  /** What a failure of an opened stream means. */
  public String explain(IOException e) {
    if (e instanceof NativeLibrary.Unavailable) {
      return String.valueOf(e.getMessage());
    }
    if (e instanceof MemoryLimitException limit) {
      return "unpacking it takes "
          + (limit.getMemoryNeeded() + 1023) / 1024
          + " MiB, past the limit of "
          + XZ_MEMORY_MIB
          + " MiB; pipe it in through xz -dc";
    }
    if (this == ZSTD && String.valueOf(e.getMessage()).contains("too much memory")) {
      return "unpacking it takes more than the limit of 2 GiB; pack it with a smaller window";
    }
    String cause = e instanceof EOFException ? "it ends too soon" : e.getMessage();
    return "damaged or truncated " + name().toLowerCase(Locale.ROOT) + " data (" + cause + ")";
  }
}
