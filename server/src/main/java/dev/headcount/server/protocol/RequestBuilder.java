package dev.headcount.server.protocol;

/** Makes requests that come from no connection, one at a time. */
public final class RequestBuilder {
  private final Request request = new Request();
  private final ByteQueue parts;

  public RequestBuilder(ClientMemory memory) {
    parts = new ByteQueue(memory);
  }

  /** Adds the name or an argument, and returns false if memory does not allow it. */
  public boolean add(byte[] bytes, int offset, int length) {
    if (length > RequestParser.MAX_BULK_BYTES || !parts.append(bytes, offset, length)) {
      return false;
    }
    request.add(parts.size() - length, length);
    return true;
  }

  /** Valid until {@link #clear}. */
  public Request request() {
    request.locate(parts.array, parts.head);
    return request;
  }

  public void clear() {
    request.clear();
    parts.skip(parts.size());
    request.locate(parts.array, parts.head);
  }
}
