package dev.headcount.visitors;

/** A question or an event that cannot be meant. Its message is one line for whoever sent it. */
public final class InvalidRequestException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public InvalidRequestException(String message) {
    super(message);
  }
}
