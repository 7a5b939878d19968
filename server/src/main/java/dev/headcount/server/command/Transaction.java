package dev.headcount.server.command;

import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.command.Command.Kind;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Watches.Watch;
import dev.headcount.server.protocol.ClientMemory;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One client's queued commands and watched keys. No commit falls within a command, so {@code EXEC}
 * is all or nothing on disk with no more ado.
 */
final class Transaction {
  static final Command EXEC =
      Command.of(Kind.TRANSACTION, "exec", 1, (s, args, reply) -> s.transaction.exec(s));

  static final List<Command> COMMANDS =
      List.of(
          EXEC,
          Command.of(Kind.TRANSACTION, "multi", 1, (s, args, reply) -> s.transaction.multi()),
          Command.of(Kind.TRANSACTION, "discard", 1, (s, args, reply) -> s.transaction.discard()),
          Command.of(
                  Kind.TRANSACTION,
                  "watch",
                  -2,
                  (s, args, reply) -> s.transaction.watch(s.db(), args))
              .withKeys(Keys.ALL),
          Command.of(Kind.SERVER, "unwatch", 1, (s, args, reply) -> s.transaction.unwatch()));

  private static final Set<String> NEVER_QUEUED = Set.of("quit", "reset");
  private static final Set<String> NOT_ALLOWED =
      Set.of("failover", "save", "shutdown", "sync", "psync", "replconf");
  private static final int WATCH_BYTES = 200;

  private record Queued(Command command, Request request) {}

  private record Watched(Database db, long changes) {}

  private final Replies replies;
  private final ClientMemory memory;
  private Map<Watch, Watched> watched = Map.of();
  private @Nullable List<Queued> queue;
  private boolean isSpoiled;
  private boolean isRunning;
  private long heldBytes;

  Transaction(Replies replies, ClientMemory memory) {
    this.replies = replies;
    this.memory = memory;
  }

  boolean isOpen() {
    return queue != null;
  }

  /** Whether its commands are being run, so that none may wait. */
  boolean isRunning() {
    return isRunning;
  }

  /** How many commands are queued, or -1 outside a transaction. */
  int size() {
    return queue == null ? -1 : queue.size();
  }

  /** Queues a command and says so, or returns false if it is to run now. */
  boolean queue(Command command, Request request) {
    if (queue == null
        || command.kind() == Kind.TRANSACTION
        || NEVER_QUEUED.contains(command.name())) {
      return false;
    }
    if (NOT_ALLOWED.contains(command.name())) {
      throw new ErrorReply("ERR Command not allowed inside a transaction");
    }
    if (!isSpoiled) {
      hold(request.memoryBytes());
      queue.add(new Queued(command, request.copy()));
    }
    replies.status("QUEUED");
    return true;
  }

  /** Replies to a request that was not admitted, which spoils an open transaction. */
  void refuse(@Nullable Command command, ErrorReply error) {
    isSpoiled = isOpen();
    if (EXEC.equals(command)) {
      reset();
      replies.error(
          "EXECABORT Transaction discarded because of: " + error.text().replaceFirst("^ERR ", ""));
    } else {
      replies.error(error.text());
    }
  }

  void reset() {
    queue = null;
    isSpoiled = false;
    watched.keySet().forEach(Watch::close);
    watched = Map.of();
    memory.count(-heldBytes);
    heldBytes = 0;
  }

  private void multi() {
    if (isOpen()) {
      throw new ErrorReply("ERR MULTI calls can not be nested");
    }
    queue = new ArrayList<>();
    replies.ok();
  }

  private void discard() {
    if (!isOpen()) {
      throw new ErrorReply("ERR DISCARD without MULTI");
    }
    unwatch();
  }

  private void unwatch() {
    reset();
    replies.ok();
  }

  private void watch(Database db, Request args) {
    if (isOpen()) {
      throw new ErrorReply("ERR WATCH inside MULTI is not allowed");
    }
    if (watched.isEmpty()) {
      watched = new HashMap<>();
    }
    for (int i = 1; i < args.count(); i++) {
      Key key = args.key(i);
      hold(WATCH_BYTES + (long) key.length());
      // A key that has expired already is deleted now, so that this does not count as a change.
      db.get(key);
      Watch watch = db.watches().open(key);
      if (watched.putIfAbsent(watch, new Watched(db, watch.changes())) != null) {
        watch.close();
      }
    }
    replies.ok();
  }

  private void exec(Session session) {
    List<Queued> commands = queue;
    if (commands == null) {
      throw new ErrorReply("ERR EXEC without MULTI");
    }
    try {
      commands.forEach(queued -> session.engine.requireResources(queued.command().kind()));
    } catch (ErrorReply e) {
      refuse(EXEC, e);
      return;
    }
    boolean wasSpoiled = isSpoiled;
    boolean wasOvertaken = hasWatchedKeyChanged();
    reset();
    if (wasSpoiled) {
      replies.error("EXECABORT Transaction discarded because of previous errors.");
    } else if (wasOvertaken) {
      replies.nilArray();
    } else {
      replies.array(commands.size());
      isRunning = true;
      int selected = session.db().index();
      try {
        commands.forEach(
            queued -> session.engine.runQueued(session, queued.command(), queued.request()));
      } catch (RuntimeException | OutOfMemoryError e) {
        // It is undone, so the client's next writes belong where it was before.
        session.select(selected);
        throw e;
      } finally {
        isRunning = false;
      }
    }
  }

  private boolean hasWatchedKeyChanged() {
    for (var entry : watched.entrySet()) {
      Watch watch = entry.getKey();
      // Looking the key up deletes it if it has expired since.
      entry.getValue().db().get(watch.key());
      if (watch.changes() != entry.getValue().changes()) {
        return true;
      }
    }
    return false;
  }

  private void hold(long bytes) {
    if (!memory.hasRoomFor(bytes)) {
      throw new ErrorReply("OOM no memory is left for clients' transactions");
    }
    memory.count(bytes);
    heldBytes += bytes;
  }
}
