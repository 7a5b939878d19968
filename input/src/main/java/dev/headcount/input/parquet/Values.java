package dev.headcount.input.parquet;

import dev.headcount.sketch.CompositeKey;
import dev.headcount.sketch.ValueText;

/** The values that {@link Cells} refer to by their place. */
interface Values {
  int size();

  /** Every value's hash. */
  long[] hashes();

  /** Appends one value to a key. */
  void addTo(CompositeKey key, int place);

  /** Appends one value as JSON. */
  void writeJson(int place, ValueText out);

  /** Appends every value's text, and notes where each starts and ends. */
  void write(ValueText out, int[] starts, int[] ends);
}
