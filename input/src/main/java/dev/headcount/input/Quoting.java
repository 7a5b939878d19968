package dev.headcount.input;

/** How delimited text writes a quote inside a quoted field. */
public enum Quoting {
  /** As two quotes, which is RFC 4180. */
  DOUBLED,
  /** Behind a backslash, as Spark does. Two quotes are read too. */
  BACKSLASH,
  /** No field is quoted, and a quote is a character like any other. */
  NONE
}
