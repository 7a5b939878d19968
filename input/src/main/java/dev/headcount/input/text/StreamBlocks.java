package dev.headcount.input.text;

import dev.headcount.input.InputSettings;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The blocks of a stream, which one thread at a time reads while the others parse. */
final class StreamBlocks implements Blocks {
  private final InputStream in;
  private final byte newline;
  private final boolean isGrowing;
  private final int blockBytes;

  /** What was read beyond the last block, and its offset. */
  private byte[] rest;

  private long offset;
  private long count;
  private boolean isDone;

  StreamBlocks(
      InputStream in, byte[] rest, long offset, byte newline, boolean isGrowing, int blockBytes) {
    this.in = in;
    this.rest = rest;
    this.offset = offset;
    this.newline = newline;
    this.isGrowing = isGrowing;
    this.blockBytes = blockBytes;
  }

  @Override
  public synchronized boolean next(Block block) {
    if (isDone) {
      return false;
    }
    block.clear(count++);
    block.origin = offset;
    try {
      fill(block);
    } catch (IOException e) {
      block.failure = e;
    }
    isDone = block.isLast || block.endsAtLongLine || block.failure != null;
    offset += block.end;
    return true;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Reads a block's worth, or the lines that a pipe has ready, and at least one line. */
  private void fill(Block block) throws IOException {
    int filled = rest.length;
    block.reserve(filled);
    System.arraycopy(rest, 0, block.bytes, 0, filled);
    int firstLineEnd = Bytes.indexOf(block.bytes, 0, filled, newline);
    while (firstLineEnd < 0 || (filled < blockBytes && in.available() > 0)) {
      int wanted = filled < blockBytes ? blockBytes - filled : blockBytes;
      block.reserve(filled + wanted);
      int read = in.read(block.bytes, filled, wanted);
      if (read < 0) {
        block.finish(filled, newline, isGrowing);
        return;
      }
      if (firstLineEnd < 0) {
        firstLineEnd = Bytes.indexOf(block.bytes, filled, filled + read, newline);
      }
      filled += read;
      if (firstLineEnd < 0 && filled > InputSettings.MAX_RECORD_BYTES) {
        break;
      }
    }
    if (firstLineEnd < 0 || firstLineEnd > InputSettings.MAX_RECORD_BYTES) {
      block.endsAtLongLine = true;
      return;
    }
    block.end = Bytes.lastIndexOf(block.bytes, 0, filled, newline) + 1;
    rest = Arrays.copyOfRange(block.bytes, block.end, filled);
  }
}
