package dev.headcount.input;

/** One value to take from every record. */
public sealed interface Column {
  /** The record as written, without its line end. */
  static Column wholeRecord() {
    return new Whole();
  }

  /** A field counted from 1: a column of delimited text, or else split on spaces and tabs. */
  static Column field(int number) {
    return new Field(number);
  }

  /** A header's name, a dotted JSON path or a log's column. Reading fails if there is none. */
  static Column named(String name) {
    return new Named(name, true);
  }

  /** Like {@link #named}, but empty in a file that lacks it. */
  static Column optional(String name) {
    return new Named(name, false);
  }

  /** See {@link #wholeRecord}. */
  record Whole() implements Column {}

  /** See {@link #field}. */
  record Field(int number) implements Column {
    public Field {
      if (number < 1) {
        throw new IllegalArgumentException("fields are counted from 1");
      }
    }
  }

  /** See {@link #named}. */
  record Named(String name, boolean isRequired) implements Column {}
}
