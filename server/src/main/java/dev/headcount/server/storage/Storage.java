package dev.headcount.server.storage;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.headcount.server.keyspace.Keyspace;
import dev.headcount.server.keyspace.Persistence;
import dev.headcount.server.keyspace.Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a keyspace in a folder. Like the keyspace, it belongs to the thread that runs commands. */
public final class Storage implements Persistence, Closeable {
  /*
   * Commands change the keyspace first, and a commit stores a whole batch of changes. If that
   * fails, the keyspace is loaded again from the files. So no kind of value needs code to undo a
   * change, and nothing is spent on undoing until a disk fails.
   */

  private static final int SECONDS_BETWEEN_FAILED_SNAPSHOTS = 10;

  /** About how many times faster memory is merged or copied than the log is replayed. */
  private static final int WORK_PER_LOG_BYTE = 32;

  /**
   * How a folder is kept.
   *
   * @param compactionBytes the log is compacted once it is longer than this and than the snapshot
   * @param repair whether to cut damaged files short, instead of refusing them
   */
  public record Settings(
      Path folder, Disk disk, long compactionBytes, boolean repair, Consumer<String> warnings) {}

  private final Settings settings;
  private final Keyspace keyspace;
  private final Executor commands;
  private final DataFolder folder;
  private final Recovery recovery;
  private final ExecutorService background =
      Executors.newCachedThreadPool(task -> new Thread(task, "headcount-disk"));

  private Log log;
  private boolean syncsAlways = true;
  private boolean isSyncing;
  private @Nullable String failure;

  /** The error that the next commit is to fail with. */
  private @Nullable String abandoned;

  /** After a failed sync the log may have a hole, which only a new snapshot mends. */
  private boolean needsSnapshot;

  private @Nullable CompletableFuture<Void> nextSave;
  private boolean isSaving;
  private boolean lastSaveFailed;
  private int secondsUntilRetry;
  private long lastSave;
  private long snapshotBytes;

  private Storage(Settings settings, Keyspace keyspace, Executor commands, DataFolder folder)
      throws IOException {
    this.settings = settings;
    this.keyspace = keyspace;
    this.commands = commands;
    this.folder = folder;
    recovery = new Recovery(folder, keyspace, settings.warnings());
    if (settings.repair()) {
      recovery.repair();
    }
    long generation = recovery.start(settings.repair());
    snapshotBytes = Files.exists(folder.snapshot()) ? Files.size(folder.snapshot()) : 0;
    lastSave = keyspace.now() / 1000;
    log = new Log(folder, generation);
    keyspace.logTo(log.writer());
  }

  /**
   * Locks the folder and loads it into the keyspace.
   *
   * @param commands runs a task on the thread that runs commands, with nothing uncommitted
   */
  public static Storage open(Settings settings, Keyspace keyspace, Executor commands)
      throws IOException {
    DataFolder folder = DataFolder.open(settings.folder(), settings.disk());
    try {
      return new Storage(settings, keyspace, commands, folder);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      folder.close();
      throw e;
    }
  }

  @Override
  public boolean hasUncommitted() {
    return abandoned != null || log.writer().hasUncommitted();
  }

  /**
   * {@inheritDoc}
   *
   * @throws UncheckedIOException if they can be neither stored nor undone; the server must stop
   */
  @Override
  public @Nullable String commit() {
    if (abandoned != null) {
      String error = abandoned;
      abandoned = null;
      rollBack();
      return error;
    }
    if (!hasUncommitted()) {
      return null;
    }
    try {
      log.commit(syncsAlways);
    } catch (IOException e) {
      refuseWrites(e);
      rollBack();
      return failure();
    }
    long replayCost = log.committed() + keyspace.replayWork() / WORK_PER_LOG_BYTE;
    if (replayCost > Math.max(settings.compactionBytes(), snapshotBytes)) {
      compact();
    }
    return null;
  }

  @Override
  public void abandon(String error) {
    abandoned = error;
  }

  @Override
  public @Nullable String failure() {
    return failure == null ? null : "MISCONF Errors writing to the log: " + failure;
  }

  @Override
  public boolean syncsAlways() {
    return syncsAlways;
  }

  @Override
  public void setSyncsAlways(boolean always) {
    syncsAlways = always;
  }

  @Override
  public CompletableFuture<Void> save() {
    CompletableFuture<Void> save = nextSave;
    if (save == null) {
      save = new CompletableFuture<>();
      nextSave = save;
      commands.execute(this::startSave);
    }
    return save;
  }

  @Override
  public long lastSave() {
    return lastSave;
  }

  @Override
  public Map<String, Object> status() {
    int saving = isSaving || nextSave != null ? 1 : 0;
    var status = new LinkedHashMap<String, Object>();
    status.put("loading", 0);
    status.put("rdb_bgsave_in_progress", saving);
    status.put("rdb_last_save_time", lastSave);
    status.put("rdb_last_bgsave_status", lastSaveFailed ? "err" : "ok");
    status.put("aof_enabled", 1);
    status.put("aof_rewrite_in_progress", saving);
    status.put("aof_last_write_status", failure == null ? "ok" : "err");
    status.put("aof_current_size", snapshotBytes + log.committed());
    status.put("aof_base_size", snapshotBytes);
    return status;
  }

  /** To be called once a second: syncs the log, or tries a disk that has failed again. */
  public void everySecond() {
    secondsUntilRetry = Math.max(0, secondsUntilRetry - 1);
    if (needsSnapshot) {
      compact();
    } else if (failure != null) {
      probe();
    } else if (!isSyncing) {
      isSyncing = true;
      Log current = log;
      inBackground(
          current::sync,
          error -> {
            isSyncing = false;
            if (error != null) {
              distrustLog(error);
            }
          });
    }
  }

  /** Syncs the log and frees the folder. The thread that runs commands must have stopped. */
  @Override
  public void close() throws IOException {
    background.shutdown();
    try (folder;
        Log last = log) {
      last.sync();
      background.awaitTermination(60, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void refuseWrites(Throwable cause) {
    failure = reason(cause);
    keyspace.setWritable(false);
    settings.warnings().accept("cannot write the log, so writes are refused: " + failure);
  }

  private void distrustLog(Throwable cause) {
    needsSnapshot = true;
    refuseWrites(cause);
  }

  private void rollBack() {
    // First, since the heap may be full.
    keyspace.beginReplay();
    try {
      log.dropUncommitted();
    } catch (IOException e) {
      settings.warnings().accept("cannot yet take a failed write off the log: " + reason(e));
      if (failure == null) {
        refuseWrites(e);
      }
    }
    try {
      recovery.rollBackTo(log.generation(), log.committed());
      keyspace.logTo(log.writer());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void probe() {
    try {
      log.probe();
      failure = null;
      keyspace.setWritable(true);
      settings.warnings().accept("the log can be written again, so writes are accepted");
    } catch (IOException e) {
      failure = reason(e);
    }
    keyspace.logTo(log.writer());
  }

  private void compact() {
    if (!isSaving && secondsUntilRetry == 0) {
      var unused = save();
    }
  }

  private void startSave() {
    CompletableFuture<Void> save = nextSave;
    if (isSaving || save == null) {
      return;
    }
    isSaving = true;
    nextSave = null;
    // With most of the log on disk, the sync that ends it holds up no client for long.
    Log current = log;
    inBackground(
        current::sync,
        error -> {
          if (error != null) {
            distrustLog(error);
          }
          writeSnapshot(save);
        });
  }

  private void writeSnapshot(CompletableFuture<Void> save) {
    try {
      startNextLog();
    } catch (IOException e) {
      finishSave(save, e);
      return;
    }
    Snapshot snapshot = keyspace.snapshot();
    var writer = new SnapshotWriter(folder, snapshot, log.generation(), commands);
    boolean mendsLog = needsSnapshot;
    inBackground(
        writer::write,
        error -> {
          snapshot.close();
          if (error == null) {
            needsSnapshot &= !mendsLog;
            snapshotBytes = folder.snapshot().toFile().length();
            lastSave = keyspace.now() / 1000;
          }
          finishSave(save, error);
        });
  }

  private void startNextLog() throws IOException {
    try {
      // Only the last log may have a torn end.
      log.dropUncommitted();
    } catch (IOException e) {
      distrustLog(e);
      throw e;
    } finally {
      keyspace.logTo(log.writer());
    }
    folder.createLog(log.generation() + 1);
    Log ended = log;
    log = new Log(folder, ended.generation() + 1);
    keyspace.logTo(log.writer());
    ended.close();
  }

  private void finishSave(CompletableFuture<Void> save, @Nullable Throwable error) {
    isSaving = false;
    lastSaveFailed = error != null;
    if (error == null) {
      save.complete(null);
    } else {
      secondsUntilRetry = SECONDS_BETWEEN_FAILED_SNAPSHOTS;
      settings.warnings().accept("cannot save a snapshot: " + reason(error));
      save.completeExceptionally(new IOException(reason(error), error));
    }
    startSave();
  }

  /** Does slow work on another thread, then gives its failure, or null, to the commands' thread. */
  private void inBackground(DiskWork work, Consumer<@Nullable Throwable> then) {
    Runnable task =
        () -> {
          try {
            work.run();
          } catch (IOException e) {
            throw new CompletionException(e);
          }
        };
    var unused =
        CompletableFuture.runAsync(task, background)
            .whenCompleteAsync((none, error) -> then.accept(error), commands);
  }

  private static String reason(Throwable error) {
    Throwable cause =
        error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    return cause.getMessage() == null ? cause.toString() : cause.getMessage();
  }

  private interface DiskWork {
    void run() throws IOException;
  }
}
