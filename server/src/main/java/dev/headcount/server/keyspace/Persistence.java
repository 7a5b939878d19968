package dev.headcount.server.keyspace;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What keeps the keyspace across restarts, as commands and connections see it. */
public interface Persistence {
  /** Whether there are changes that the next {@link #commit} may yet undo. */
  boolean hasUncommitted();

  /**
   * Stores all changes since the last commit and returns null, or undoes them all and returns the
   * error for the commands that made or saw them.
   */
  @Nullable String commit();

  /**
   * Makes the next commit undo its changes with this error, because one of them broke off halfway.
   * It works with a full heap.
   */
  void abandon(String error);

  /** The error that every write gets for now, or null. */
  @Nullable String failure();

  /** Whether each commit waits for the disk; if not, the disk follows within a second. */
  boolean syncsAlways();

  void setSyncsAlways(boolean always);

  /** Saves a snapshot no older than this call. It completes on the thread that runs commands. */
  CompletableFuture<Void> save();

  /** When the last snapshot was saved, or else the server started, in seconds since 1970. */
  long lastSave();

  /** The fields of {@code INFO persistence}. */
  Map<String, Object> status();
}
