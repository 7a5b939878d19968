package dev.headcount.input;

import java.io.IOException;
import java.util.Optional;

/** What a source's first lines say about reading the rest of it. Threads share one. */
interface Layout {
  /** The byte that ends lines. */
  byte newline();

  /** A parser for one thread. */
  Parser newParser();

  /** The place in the source's head where its records start. */
  int dataStart();

  /** See {@link Batch#header}. */
  default byte[] header() {
    return new byte[0];
  }

  /** What the user should know of how the source was understood. */
  default Optional<String> note() {
    return Optional.empty();
  }

  /** What the user should know about a source whose last record starts with this text. */
  default Optional<String> noteOnLastRecord(String record) {
    return Optional.empty();
  }

  /** Makes rows of a block's text. */
  interface Parser {
    /**
     * Clears the batch and fills it from its block, as if a record started where the block does.
     * The block's text is left as it is, because that guess may be wrong.
     */
    void parse(Batch batch) throws IOException;
  }
}
