package dev.headcount.analysis.groups;

import java.io.IOException;
import java.io.UncheckedIOException;

/** The groups have outgrown what an array can index, so more memory would not help. */
final class GroupLimitException extends UncheckedIOException {
  private static final long serialVersionUID = 1;

  GroupLimitException(String limit) {
    super(new IOException("the input is over the limit of " + limit + "; count it in parts"));
  }
}
