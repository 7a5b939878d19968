package dev.headcount.cli.console;

/** Options that parse but cannot be meant. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  /** Passes on another module's refusal of a value that the user gave. */
  public UsageException(RuntimeException refusal) {
    super(refusal.getMessage(), refusal);
  }
}
