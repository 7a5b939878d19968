package dev.headcount.input;

import java.io.IOException;

/** Takes the batches that one thread reads. A batch is reused once {@link #accept} returns. */
public interface Sink {
  /** Work that needs no order. {@link Input#readInOrder} runs it in parallel, before accept. */
  default void prepare(Batch batch) throws IOException {}

  void accept(Batch batch) throws IOException;
}
