package dev.headcount.sketch;

import java.util.Arrays;

/**
 * A HyperLogLog's registers in our own format; see docs/formats.md. The bytes depend on the
 * registers' values alone, never on the form in which memory holds them.
 */
final class RegisterCodec {
  private RegisterCodec() {}

  /** Writes registers that are not all 0. */
  static void write(Registers registers, BitWriter out) {
    int precision = registers.precision();
    int[] histogram = registers.histogram();
    int filled = (1 << precision) - histogram[0];
    out.varint(filled);
    if (isListed(filled, precision)) {
      writeList(registers, filled, out);
    } else {
      writeHistogram(histogram, filled, out);
      new EntropyCoder(histogram).write(registers.toArray(), out);
    }
  }

  static Registers read(int precision, BitReader in) {
    int filled = in.varint(1 << precision);
    if (filled == 0) {
      throw SketchFormatException.damaged("it is neither exact nor has a register");
    }
    if (isListed(filled, precision)) {
      return readList(precision, filled, in);
    }
    int[] histogram = readHistogram(precision, filled, in);
    var registers = DenseRegisters.of(new EntropyCoder(histogram).read(1 << precision, in));
    if (!Arrays.equals(registers.histogram(), histogram)) {
      throw SketchFormatException.damaged("its registers do not match their histogram");
    }
    return registers;
  }

  /** Up to a quarter full, a list is within a few percent of the entropy, and quicker. */
  private static boolean isListed(int filled, int precision) {
    return filled <= 1 << (precision - 2);
  }

  /** The Rice parameter that suits the mean gap between filled registers. */
  private static int gapBits(int filled, int precision) {
    return 31 - Integer.numberOfLeadingZeros(((1 << precision) - filled) / filled);
  }

  private static void writeList(Registers registers, int filled, BitWriter out) {
    int gapBits = gapBits(filled, registers.precision());
    int[] next = {0};
    registers.forEach(
        (index, value) -> {
          out.rice(index - next[0], gapBits);
          out.rice(value - 1, 0);
          next[0] = index + 1;
        });
  }

  private static Registers readList(int precision, int filled, BitReader in) {
    Registers registers =
        filled <= SparseRegisters.capacity(precision)
            ? new SparseRegisters(precision)
            : new DenseRegisters(precision);
    int gapBits = gapBits(filled, precision);
    for (int i = 0, next = 0; i < filled; i++) {
      int index = next + in.rice(gapBits, (1 << precision) - 1 - next);
      int value = 1 + in.rice(0, Ranks.max(precision) - 1);
      registers.add(Ranks.standIn(index, value, precision));
      next = index + 1;
    }
    return registers;
  }

  private static void writeHistogram(int[] histogram, int filled, BitWriter out) {
    int value = 1;
    while (histogram[value] == 0) {
      value++;
    }
    out.varint(value - 1);
    for (int left = filled; left > 0; left -= histogram[value++]) {
      out.varint(histogram[value]);
    }
  }

  private static int[] readHistogram(int precision, int filled, BitReader in) {
    int[] histogram = new int[Ranks.max(precision) + 1];
    histogram[0] = (1 << precision) - filled;
    int value = 1 + in.varint(Ranks.max(precision) - 1);
    for (int left = filled; left > 0; left -= histogram[value++]) {
      if (value == histogram.length) {
        throw SketchFormatException.damaged("a register is out of range");
      }
      histogram[value] = in.varint(left);
    }
    return histogram;
  }
}
