package dev.headcount.visitors.ingest;

import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the changes of many files, and commits them on a thread of its own while more are read.
 */
final class Committer {
  /** Two commits' changes are in memory at a time. */
  private static final long MAX_MEMORY_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private static final long USUAL_BYTES = 256 << 20;

  /** Each commit of hits that come in no order writes every day again, so it pays to make few. */
  private static final long SCATTERED_BYTES = 1 << 30;

  private final VisitorStore store;
  private Changes waiting = new Changes();
  private @Nullable FutureTask<Long> running;
  private long storedHits;

  Committer(VisitorStore store) {
    this.store = store;
  }

  void add(Changes changes, KnownBookmarks knownBookmarks) {
    waiting.append(changes, knownBookmarks);
  }

  /** Whether {@link #start} would have to wait. */
  boolean isBusy() {
    return running != null && !running.isDone();
  }

  /** Whether it is time to commit, with this much more in memory. */
  boolean isFullWith(long moreBytes, boolean isScattered) {
    return waiting.memoryBytes() + moreBytes
        > Math.min(MAX_MEMORY_BYTES, isScattered ? SCATTERED_BYTES : USUAL_BYTES);
  }

  /**
   * Starts a commit. If the one before has failed, all that waits is dropped, as it builds on that.
   */
  void start(KnownBookmarks knownBookmarks) throws IOException {
    Changes changes = waiting;
    waiting = new Changes();
    await();
    if (!changes.isEmpty()) {
      long revision = knownBookmarks.revision();
      running =
          new FutureTask<>(
              () ->
                  store.write(
                      tx ->
                          changes.store(
                              tx, knownBookmarks.reader, revision, knownBookmarks.deletions)));
      new Thread(running, "commit").start();
    }
  }

  /** Commits all that waits, and returns when it is on the disk. */
  void finish(KnownBookmarks knownBookmarks) throws IOException {
    start(knownBookmarks);
    await();
  }

  /** How many hits the store has gained by the commits that are finished. */
  long storedHits() {
    return storedHits;
  }

  private void await() throws IOException {
    FutureTask<Long> pending = running;
    running = null;
    try {
      if (pending != null) {
        storedHits += pending.get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      } else if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }
}
