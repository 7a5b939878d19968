package dev.headcount.input;

import java.io.InterruptedIOException;

/** Lets threads through one at a time, in the order of their blocks' numbers. */
final class Turns {
  private long current;
  private boolean isCancelled;

  /** Waits for this block's turn. Returns false if the turns were cancelled. */
  synchronized boolean await(long number) throws InterruptedIOException {
    try {
      while (current != number && !isCancelled) {
        wait();
      }
      return !isCancelled;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  synchronized void pass() {
    current++;
    notifyAll();
  }

  synchronized void cancel() {
    isCancelled = true;
    notifyAll();
  }
}
