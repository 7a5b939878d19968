package dev.headcount.cli;

/** Options that parse but cannot be meant. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message);
  }
}
