package dev.headcount.sketch.codec;

import dev.headcount.sketch.bits.BitReader;
import dev.headcount.sketch.bits.BitWriter;
import dev.headcount.sketch.bits.UnreadableException;
import java.util.Arrays;

/**
 * Codes byte-sized symbols in close to their entropy, with range asymmetric numeral systems (Duda,
 * arXiv:1311.2540). It uses integers only, so its bytes are the same on every machine. The steps
 * are specified in docs/internals/formats.md.
 */
final class EntropyCoder {
  /** Frequencies total 2 to this power. */
  private static final int SCALE_BITS = 12;

  private static final int SCALE = 1 << SCALE_BITS;

  /** A state stays from this up to 2^63, moving 32 bits at a time to or from the stream. */
  private static final long LOWEST_STATE = 1L << 31;

  /** The two states take this many pieces of 32 bits at the start of the stream. */
  private static final int STATE_PIECES = 4;

  /** Where the decoder's table has, after each slot's frequency, its place among its symbol's. */
  private static final int PLACES = SCALE;

  private static final int SYMBOLS = 2 * SCALE;

  /** The numbers from 0 up, to copy from. */
  private static final char[] COUNTING = new char[SCALE];

  static {
    for (int place = 0; place < SCALE; place++) {
      COUNTING[place] = (char) place;
    }
  }

  /** For each symbol, the first of its slots and then, at the next symbol, the end of them. */
  private final int[] starts;

  /**
   * Makes a coder for up to 256 symbols that are as likely as these weights, not all 0. A symbol of
   * weight 0 cannot be coded.
   */
  EntropyCoder(int[] weights) {
    long total = 0;
    int used = 0;
    int heaviest = 0;
    for (int symbol = 0; symbol < weights.length; symbol++) {
      total += weights[symbol];
      used += Integer.signum(weights[symbol]);
      heaviest = weights[symbol] > weights[heaviest] ? symbol : heaviest;
    }
    // Each symbol in use gets one slot and its share of the rest; the heaviest takes what is left.
    starts = new int[weights.length + 1];
    for (int symbol = 0; symbol < weights.length; symbol++) {
      int share = (int) ((long) weights[symbol] * (SCALE - used) / total);
      starts[symbol + 1] = starts[symbol] + Integer.signum(weights[symbol]) + share;
    }
    int left = SCALE - starts[weights.length];
    for (int symbol = heaviest + 1; symbol <= weights.length; symbol++) {
      starts[symbol] += left;
    }
  }

  /**
   * Writes an even number of symbols. Even and odd ones have a state each, so that the processor
   * works on two at once. They are coded last to first, because decoding undoes the steps.
   */
  void write(byte[] symbols, BitWriter out) {
    // A place for every byte spares the loop a check of bounds, and the register for it.
    Step[] steps = new Step[1 << Byte.SIZE];
    for (int symbol = 0; symbol + 1 < starts.length; symbol++) {
      int frequency = starts[symbol + 1] - starts[symbol];
      if (frequency > 0) {
        steps[symbol] = new Step(starts[symbol], frequency);
      }
    }
    int[] pieces = new int[mostPieces(symbols.length) + STATE_PIECES];
    out.piecesInReverse(pieces, encode(symbols, steps, pieces));
  }

  /**
   * Fills in the stream from its end, and returns its length. A loop without the branch has more
   * values than the processor has registers, and is slower.
   */
  private static int encode(byte[] symbols, Step[] steps, int[] pieces) {
    int size = 0;
    long state = LOWEST_STATE;
    long other = LOWEST_STATE;
    for (int i = symbols.length - 1; i > 0; i -= 2) {
      Step step = steps[symbols[i] & 0xff];
      if (state > step.highestState) {
        pieces[size++] = (int) state;
        state >>>= Integer.SIZE;
      }
      state = step.from(state);
      step = steps[symbols[i - 1] & 0xff];
      if (other > step.highestState) {
        pieces[size++] = (int) other;
        other >>>= Integer.SIZE;
      }
      other = step.from(other);
    }
    pieces[size] = (int) (state >>> Integer.SIZE);
    pieces[size + 1] = (int) state;
    pieces[size + 2] = (int) (other >>> Integer.SIZE);
    pieces[size + 3] = (int) other;
    return size + STATE_PIECES;
  }

  /** Reads this even number of symbols. */
  byte[] read(int count, BitReader in) {
    // Each part of a slot has its own place, since taking one apart would lengthen the chain of
    // steps. They share one array, since the loop has no registers for more.
    char[] slots = new char[3 * SCALE];
    for (int symbol = 0; symbol + 1 < starts.length; symbol++) {
      int start = starts[symbol];
      int frequency = starts[symbol + 1] - start;
      Arrays.fill(slots, start, start + frequency, (char) frequency);
      System.arraycopy(COUNTING, 0, slots, PLACES + start, frequency);
      Arrays.fill(slots, SYMBOLS + start, SYMBOLS + start + frequency, (char) symbol);
    }
    byte[] symbols = new byte[count];
    int[] pieces = in.peekPieces(mostPieces(count) + STATE_PIECES);
    in.skip((long) Integer.SIZE * decode(pieces, slots, symbols));
    return symbols;
  }

  /** Returns how many pieces it took. */
  private static int decode(int[] pieces, char[] slots, byte[] symbols) {
    if (pieces.length < STATE_PIECES) {
      throw UnreadableException.damaged("it ends too soon");
    }
    long state = (pieces[0] & 0xffffffffL) | (long) pieces[1] << Integer.SIZE;
    long other = (pieces[2] & 0xffffffffL) | (long) pieces[3] << Integer.SIZE;
    int taken = STATE_PIECES;
    // The branch is mispredicted, and what follows it should not wait for a load as well.
    long piece = pieceAt(pieces, taken);
    for (int i = 0; i < symbols.length - 1; i += 2) {
      state = undoStep(state, slots, symbols, i);
      other = undoStep(other, slots, symbols, i + 1);
      if (state < LOWEST_STATE) {
        state = state << Integer.SIZE | piece;
        piece = pieceAt(pieces, ++taken);
      }
      if (other < LOWEST_STATE) {
        other = other << Integer.SIZE | piece;
        piece = pieceAt(pieces, ++taken);
      }
    }
    if (state != LOWEST_STATE || other != LOWEST_STATE || taken > pieces.length) {
      throw UnreadableException.damaged("its coded symbols do not add up");
    }
    return taken;
  }

  private static long undoStep(long state, char[] slots, byte[] symbols, int at) {
    int slot = (int) state & (SCALE - 1);
    symbols[at] = (byte) slots[SYMBOLS + slot];
    return slots[slot] * (state >>> SCALE_BITS) + slots[PLACES + slot];
  }

  private static long pieceAt(int[] pieces, int at) {
    return pieces[Math.min(at, pieces.length - 1)] & 0xffffffffL;
  }

  private static int mostPieces(int symbols) {
    return symbols * SCALE_BITS / Integer.SIZE + 2;
  }

  /** What the encoder needs to know of a symbol. */
  private static final class Step {
    final long start;
    final long otherSlots;

    /** A higher state gives a piece to the stream first. */
    final long highestState;

    /** The base-2 logarithm of the frequency, rounded down. */
    final int shift;

    /**
     * 2^(64 + shift) / frequency rounded up, less 2^64. Multiplying by it divides any state
     * exactly, and sooner than a division does.
     */
    final long reciprocal;

    Step(int start, int frequency) {
      this.start = start;
      otherSlots = (long) SCALE - frequency;
      highestState = ((long) frequency << (63 - SCALE_BITS)) - 1;
      shift = 31 - Integer.numberOfLeadingZeros(frequency);
      long high = 1L << (32 + shift);
      long low = ((high % frequency) << 32) + frequency - 1;
      reciprocal = ((high / frequency) << 32) + low / frequency;
    }

    long from(long state) {
      long quotient = (Math.multiplyHigh(state, reciprocal) + state) >>> shift;
      return quotient * otherSlots + (state + start);
    }
  }
}
