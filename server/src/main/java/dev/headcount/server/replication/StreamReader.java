package dev.headcount.server.replication;

import dev.headcount.server.keyspace.Uncommitted;
import dev.headcount.server.protocol.ByteQueue;
import dev.headcount.server.protocol.ClientMemory;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.protocol.RequestParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies the bytes of one link's stream, on the thread that runs commands. The history moves on
 * only by whole commands and transactions, and only once they are in the log.
 */
final class StreamReader {
  private final Host host;
  private final History history;
  private final Follower follower;
  private final Uncommitted uncommitted;
  private final RequestParser parser = new RequestParser();
  private final ByteQueue unparsed = new ByteQueue(new ClientMemory(Long.MAX_VALUE));

  /**
   * The bytes that the history lacks: those that are applied, then those of an open transaction.
   */
  private final ByteQueue unstored = new ByteQueue(new ClientMemory(Long.MAX_VALUE));

  private int appliedBytes;
  private int openBytes;
  private @Nullable List<Request> transaction;

  private int database;
  private boolean hasOtherDatabases;
  private boolean hasOwnCommands;
  private boolean isLost;
  private boolean isAsked;

  StreamReader(Host host, History history, Follower follower) {
    this.host = host;
    this.history = history;
    this.follower = follower;
    uncommitted = host.keyspace().uncommitted();
    database = Math.max(0, history.database);
    follower.begin();
  }

  /**
   * Applies and stores what these bytes complete, and returns whether the primary has asked how far
   * that is. After a failure the reader is of no use, and the history says where to resume.
   */
  boolean read(byte[] bytes, int length) throws IOException {
    isAsked = false;
    host.keyspace().setRepeating(true);
    try {
      if (!unparsed.append(bytes, 0, length) || !unstored.append(bytes, 0, length)) {
        throw ErrorReply.outOfMemory();
      }
      applyAll();
    } catch (ErrorReply e) {
      throw e.isOutOfMemory()
          ? new NoRoomException()
          : new IOException("the primary broke the protocol: " + e.text(), e);
    } finally {
      host.keyspace().setRepeating(false);
      commit();
    }
    return isAsked;
  }

  private void applyAll() throws IOException {
    for (int length; !isLost && (length = parser.parse(unparsed, true)) > 0; ) {
      Request request = parser.request();
      if (request.count() > 0) {
        take(request);
      }
      unparsed.skip(length);
      openBytes += length;
      if (transaction == null) {
        appliedBytes += openBytes;
        openBytes = 0;
        if (uncommitted.hasUnsealed()) {
          host.storage().add(uncommitted, uncommitted.seal());
        }
        if (uncommitted.isDue()) {
          commit();
        }
      }
    }
  }

  private void take(Request request) {
    if (request.is(0, "multi")) {
      transaction = new ArrayList<>();
    } else if (transaction == null) {
      applyWhole(List.of(request));
    } else if (request.is(0, "exec")) {
      applyWhole(transaction);
      transaction = null;
    } else {
      transaction.add(request.copy());
    }
  }

  private void applyWhole(List<Request> requests) {
    int edits = uncommitted.size();
    int selected = database;
    long limit = Math.max(host.keyspace().memoryBytes(), host.config().stretchedMemoryLimit());
    boolean stands = false;
    try {
      for (int i = 0; i < requests.size(); i++) {
        apply(requests.get(i));
        if (host.keyspace().memoryBytes() > limit) {
          throw ErrorReply.outOfMemory();
        }
      }
      stands = true;
    } finally {
      if (!stands) {
        uncommitted.undoTo(edits);
        database = selected;
      }
      follower.end(stands);
    }
  }

  private void apply(Request request) {
    if (request.is(0, "select") && request.count() == 2) {
      database = (int) Math.min(Integer.MAX_VALUE, Math.max(0, request.integer(1)));
    } else if (request.is(0, "replconf")) {
      isAsked = true;
    } else {
      hasOwnCommands |= request.is(0, Follower.OWN_CHANGE);
      Follower.Outcome outcome = follower.run(request, database);
      hasOtherDatabases |= outcome == Follower.Outcome.OUTSIDE;
      isLost |= outcome == Follower.Outcome.LOST;
    }
  }

  private void commit() throws IOException {
    follower.pause();
    boolean hasNews = uncommitted.size() > 0 || (hasOtherDatabases && !history.hasOtherDatabases);
    history.hasOtherDatabases |= hasOtherDatabases;
    byte[] position = isLost ? null : history.position(history.offset() + appliedBytes, database);
    if ((hasNews || isLost) && !host.storage().commit(position)) {
      uncommitted.undoAll();
      appliedBytes = 0;
      database = history.database;
      throw new IOException("the log cannot be written");
    }
    uncommitted.forget();
    if (isLost) {
      history.forget();
      throw new IOException("the primary swapped in a database past the 16 that are held here");
    }
    history.backlog().append(unstored.array(), unstored.head(), appliedBytes);
    history.backlog().commit();
    history.database = database;
    history.ownCommandsEnd = hasOwnCommands ? history.offset() : history.ownCommandsEnd;
    unstored.skip(appliedBytes);
    appliedBytes = 0;
    hasOwnCommands = false;
  }
}
