package dev.headcount.bench.pcsa;

/** The root mean square of the errors given to it. */
final class Errors {
  private double squares;
  private int count;

  void add(double error) {
    squares += error * error;
    count++;
  }

  double variance() {
    return squares / count;
  }

  double rms() {
    return Math.sqrt(variance());
  }
}
