package dev.headcount.sketch;

import java.util.HashSet;
import java.util.Set;

/** The oracle: keeps every hash, and works the registers out bit by bit when asked. */
final class NaiveHyperLogLog {
  private final Set<Long> hashes = new HashSet<>();

  void add(long hash) {
    hashes.add(hash);
  }

  int count() {
    return hashes.size();
  }

  byte[] registers(int precision) {
    byte[] registers = new byte[1 << precision];
    for (long hash : hashes) {
      int index = (int) Long.remainderUnsigned(hash, registers.length);
      int rank = 1;
      for (int bit = precision; bit < 64 && ((hash >>> bit) & 1) == 0; bit++) {
        rank++;
      }
      registers[index] = (byte) Math.max(registers[index], rank);
    }
    return registers;
  }

  int[] histogram(int precision) {
    int[] histogram = new int[66 - precision];
    for (byte value : registers(precision)) {
      histogram[value]++;
    }
    return histogram;
  }
}
