package dev.headcount.analysis;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.headcount.host.UserSetting;
import dev.headcount.input.Column;
import dev.headcount.sketch.SketchFormatException;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Dedupe} has seen, and the file that carries it across runs.
 *
 * <p>The file is never ahead of the output: a crash may make the next run repeat a row, but never
 * lose one. It is saved between batches only, once the output is on its disk, and not at all after
 * a write has failed. Saves come from a timer, from {@link #close}, and when the JVM is stopped.
 */
public class DedupeState implements Closeable {
  private final SeenValues seen;

  private DedupeState(SeenValues seen) {
    this.seen = seen;
  }

  /** A state that lasts for this run only. */
  public static DedupeState inMemory(SeenValues blank) {
    return new DedupeState(blank);
  }

  /** Decides whether a state that was made with other columns may be used. */
  public interface ColumnCheck {
    /**
     * Throws to refuse the state. Otherwise the state takes the new columns for its own.
     *
     * @param madeWith its columns, or none if it is too old to name them
     */
    void allow(List<Column> madeWith) throws IOException;
  }

  /**
   * The state in a file, or {@code blank} if there is none yet.
   *
   * @param output puts what was written so far beyond the reach of a crash
   */
  public static DedupeState open(
      Path file, SeenValues blank, List<Column> columns, ColumnCheck check, Flushable output)
      throws IOException {
    AtomicFile.checkReplaceable(file);
    FileChannel claim = claim(file);
    try {
      long start = System.nanoTime();
      boolean isNew = !Files.exists(file) || Files.size(file) == 0;
      List<Column> madeWith = isNew ? List.of() : columnsOf(file);
      SeenValues seen = isNew ? blank : load(file, madeWith, blank);
      if (!isNew && !madeWith.equals(columns)) {
        check.allow(madeWith);
      }
      var state = new Saved(seen, DedupeHeader.of(columns), file, claim, output);
      state.isHeaderChanged = !madeWith.equals(columns);
      state.start(System.nanoTime() - start);
      return state;
    } catch (IOException | RuntimeException | Error e) {
      claim.close();
      throw e;
    }
  }

  SeenValues seen() {
    return seen;
  }

  /** Comes before values are added. */
  void beginBatch() throws IOException {}

  /** Says how many values were added, and whether their rows reached the output. */
  void endBatch(int added, boolean isWritten) {}

  @Override
  public void close() throws IOException {}

  /** Keeps two runs from saving over each other. Saving replaces the file, so another is locked. */
  private static FileChannel claim(Path file) throws IOException {
    Path real = Files.exists(file) ? file.toRealPath() : file;
    var channel = FileChannel.open(Path.of(real + ".lock"), CREATE, WRITE);
    try {
      if (channel.tryLock() != null) {
        return channel;
      }
    } catch (OverlappingFileLockException heldInThisJvm) {
      // Reported below, like a lock of another process.
    }
    channel.close();
    throw new IOException(file + ": another dedupe is using it");
  }

  private static List<Column> columnsOf(Path file) throws IOException {
    InputStream in = Files.newInputStream(file);
    try (in) {
      return DedupeHeader.read(in);
    } catch (IOException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private static SeenValues load(Path file, List<Column> columns, SeenValues blank)
      throws IOException {
    int headerBytes = columns.isEmpty() ? 0 : DedupeHeader.of(columns).length;
    SeenValues saved;
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(headerBytes);
      saved = blank.readLike(in, Files.size(file) - headerBytes);
    } catch (SketchFormatException e) {
      boolean isOtherKind = String.valueOf(e.getMessage()).startsWith("this is a ");
      String advice =
          isOtherKind ? "; give " + UserSetting.ERROR + " only if the state was made with it" : "";
      throw new IOException(file + ": " + e.getMessage() + advice, e);
    }
    if (saved.error() > blank.error()) {
      throw new IOException(
          file
              + ": it was made with "
              + UserSetting.ERROR.as("" + saved.error())
              + "; give that again, or start a new state");
    }
    return saved;
  }

  private static final class Saved extends DedupeState {
    private static final long MIN_PAUSE_NANOS = SECONDS.toNanos(1);

    /** A pause is this many times as long as the last save, which so takes a tenth of the time. */
    private static final int PAUSE_FACTOR = 9;

    /** How long a stopping JVM waits for an output that nobody reads. */
    private static final int STOP_WAIT_SECONDS = 2;

    private final byte[] header;
    private final Path file;
    private final FileChannel claim;
    private final Flushable output;
    private final ReentrantLock betweenBatches = new ReentrantLock(true);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread onStop = new Thread(this::saveAndStop, "dedupe-stop");

    // Guarded by betweenBatches.
    private boolean isChanged;
    private boolean isHeaderChanged;
    private boolean isAheadOfOutput;
    private @Nullable IOException failure;

    Saved(SeenValues seen, byte[] header, Path file, FileChannel claim, Flushable output) {
      super(seen);
      this.header = header;
      this.file = file;
      this.claim = claim;
      this.output = output;
    }

    void start(long loadNanos) {
      var timer = new Thread(() -> saveNowAndThen(loadNanos), "dedupe-save");
      timer.setDaemon(true);
      timer.start();
      Runtime.getRuntime().addShutdownHook(onStop);
    }

    @Override
    void beginBatch() throws IOException {
      betweenBatches.lock();
      if (failure != null) {
        betweenBatches.unlock();
        throw failure;
      }
    }

    @Override
    void endBatch(int added, boolean isWritten) {
      // Only a batch binds the state to its columns, so a misspelt one changes nothing.
      isChanged |= added > 0 || isHeaderChanged;
      isHeaderChanged = false;
      isAheadOfOutput |= added > 0 && !isWritten;
      betweenBatches.unlock();
    }

    @Override
    public void close() throws IOException {
      closed.countDown();
      betweenBatches.lock();
      try (claim) {
        if (failure != null) {
          // A new one, since the caller may be throwing the old one already.
          throw new IOException(failure.getMessage(), failure);
        }
        save();
      } finally {
        isChanged = false;
        betweenBatches.unlock();
        AtomicFile.removeShutdownHook(onStop);
      }
    }

    private void save() throws IOException {
      if (isChanged && !isAheadOfOutput) {
        // After a failed sync the rows are gone, even if the next one succeeds.
        isAheadOfOutput = true;
        output.flush();
        isAheadOfOutput = false;
        AtomicFile.replace(
            file,
            out -> {
              out.write(header);
              seen().writeTo(out);
            });
        isChanged = false;
      }
    }

    private void saveNowAndThen(long loadNanos) {
      try {
        long nanos = loadNanos;
        while (!closed.await(Math.max(MIN_PAUSE_NANOS, PAUSE_FACTOR * nanos), NANOSECONDS)) {
          nanos = timedSave();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    private long timedSave() {
      betweenBatches.lock();
      try {
        long start = System.nanoTime();
        save();
        return System.nanoTime() - start;
      } catch (IOException e) {
        failure = e;
        return 0;
      } finally {
        betweenBatches.unlock();
      }
    }

    /** Keeps the lock, so that nothing is written after the last save. */
    private void saveAndStop() {
      try {
        if (betweenBatches.tryLock(STOP_WAIT_SECONDS, SECONDS)) {
          save();
        }
      } catch (IOException | InterruptedException e) {
        // The last save stands, and the next run repeats the rows since.
      }
    }
  }
}
