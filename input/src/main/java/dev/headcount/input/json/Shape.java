package dev.headcount.input.json;

import dev.headcount.input.text.Bytes;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A well-formed line with holes where its values were: some text, and then a hole and the rest. Any
 * line that has the same text, and well-formed values in the holes, is well-formed too, and has its
 * values at the same paths.
 */
final class Shape {
  /** The length of the text. */
  final int length;

  /** The wanted paths at the hole, if there are any. */
  final @Nullable JsonPaths paths;

  /** What follows the hole, or null if the text ends the line. */
  final @Nullable Shape rest;

  private final byte[] text;

  // Most texts fit these two words.
  private final long first;
  private final long firstMask;
  private final long second;
  private final long secondMask;

  private Shape(byte[] line, int from, int to, @Nullable JsonPaths paths, @Nullable Shape rest) {
    this.paths = paths;
    this.rest = rest;
    length = to - from;
    text = Arrays.copyOfRange(line, from, to);
    first = Bytes.word(line, from);
    firstMask = Bytes.mask(length);
    second = Bytes.word(line, from + Long.BYTES);
    secondMask = Bytes.mask(length - Long.BYTES);
  }

  /** Whether the text is at this place. */
  boolean isAt(byte[] bytes, int at) {
    long differences =
        ((Bytes.word(bytes, at) ^ first) & firstMask)
            | ((Bytes.word(bytes, at + Long.BYTES) ^ second) & secondMask);
    return differences == 0
        && (length <= 2 * Long.BYTES
            || Arrays.equals(text, 0, length, bytes, at, Math.min(at + length, bytes.length)));
  }

  /** Collects the holes of one line, each as its value ends. */
  static final class Builder {
    /** It bounds the memory that a line of millions of values takes. */
    private static final int MAX_HOLES = 4096;

    private record Hole(int start, int end, @Nullable JsonPaths paths) {}

    private final Deque<Hole> holes = new ArrayDeque<>();

    /** Makes a hole of a value, in place of any holes inside it. */
    void addHole(int start, int end, @Nullable JsonPaths paths) {
      if (holes.size() < MAX_HOLES) {
        while (!holes.isEmpty() && holes.getLast().start > start) {
          holes.removeLast();
        }
        holes.addLast(new Hole(start, end, paths));
      }
    }

    /** The shape of the line in this range, with its line end, unless it has too many holes. */
    @Nullable Shape build(byte[] bytes, int start, int end) {
      if (holes.size() == MAX_HOLES) {
        return null;
      }
      var shape = new Shape(bytes, lastEnd(start), end, null, null);
      while (!holes.isEmpty()) {
        Hole hole = holes.removeLast();
        shape = new Shape(bytes, lastEnd(start), hole.start, hole.paths, shape);
      }
      return shape;
    }

    private int lastEnd(int lineStart) {
      return holes.isEmpty() ? lineStart : holes.getLast().end;
    }
  }
}
