package dev.headcount.spark.execution;

import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/** The heap that one task's groups take, reserved from Spark's memory manager as they grow. */
final class Budget extends MemoryConsumer {
  /** Taken without asking, so that a task that is given nothing still aggregates. */
  private static final long FREE_BYTES = 4 << 20;

  /** Keeps every array's index well within an int. */
  private static final long MAX_BYTES = 1 << 30;

  private long spent;

  /** Written by whichever thread finds the task short of memory. */
  private volatile long allowed = FREE_BYTES;

  Budget(TaskContext task) {
    super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
    task.addTaskCompletionListener(
        finished -> {
          release();
        });
  }

  void spend(long bytes) {
    spent += bytes;
  }

  /** Whether more is spent than Spark will give, so that the groups have to go. */
  boolean isExhausted() {
    return spent > allowed && !extend();
  }

  /** Starts again from nothing, and keeps the reservation. */
  void reset() {
    spent = 0;
  }

  void release() {
    freeMemory(getUsed());
    allowed = FREE_BYTES;
  }

  /** Groups can only leave through the operator's output, which they do after the next row. */
  @Override
  public long spill(long wanted, MemoryConsumer trigger) {
    long held = getUsed();
    if (trigger == this || held == 0) {
      return 0;
    }
    release();
    allowed = 0;
    return held;
  }

  private boolean extend() {
    boolean wasEvicted = allowed == 0;
    if (!wasEvicted && spent < MAX_BYTES) {
      // A third of the reservation stays spare, for arrays to double into.
      acquireMemory(Math.max(0, (spent + FREE_BYTES) * 3 / 2 - getUsed()));
    }
    allowed = FREE_BYTES + getUsed() * 2 / 3;
    return spent <= allowed;
  }
}
