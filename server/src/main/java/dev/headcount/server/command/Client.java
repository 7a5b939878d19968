package dev.headcount.server.command;

/** The far end of a session. */
public interface Client {
  /** As host and port. */
  String address();

  /** Where the client reached the server, as host and port. */
  String localAddress();

  /** Looks at the session again, after something other than its own request has changed it. */
  void wake();

  /** Hangs up at once, whatever replies are unsent. */
  void close();
}
