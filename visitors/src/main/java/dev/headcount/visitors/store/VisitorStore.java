package dev.headcount.visitors.store;

import dev.headcount.host.SafeFiles;
import dev.headcount.input.time.Times;
import dev.headcount.visitors.Columns;
import dev.headcount.visitors.VisitTimes;
import dev.headcount.visitors.Visits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Visits in one SQLite file. Any number of threads and processes may read and write it at once, and
 * what a write has returned from is on the disk.
 */
public final class VisitorStore implements Visits.Source, Closeable {
  private final Sql writing;
  private final Queue<Sql> idleReaders = new ConcurrentLinkedQueue<>();
  private final Timeline timeline;
  private final SpareArrays spares = new SpareArrays();
  private final boolean isNew;

  /** New with each opening, since the file may meanwhile have been copied or put back. */
  private final long writer = ThreadLocalRandom.current().nextLong();

  /** The inside of a transaction that writes. */
  public interface Change {
    void apply(Transaction transaction) throws IOException;
  }

  /** Reads some of a snapshot. */
  public interface Lookup<S, T> {
    T in(S snapshot) throws IOException;
  }

  /**
   * What the user has said about two stores that do not plainly fit.
   *
   * @param isRenamed whether their visitor keys hold the same ids under other names
   * @param allowsOverlap whether hits may count twice where nothing can tell which are shared
   * @param turn how long it may write before it lets others do so
   */
  public record MergeOptions(boolean isRenamed, boolean allowsOverlap, Duration turn) {

    public MergeOptions(boolean isRenamed, boolean allowsOverlap) {
      this(isRenamed, allowsOverlap, Duration.ofMillis(50));
    }
  }

  private VisitorStore(Sql sql, boolean isNew) throws IOException {
    sql.update("PRAGMA synchronous = FULL");
    // Overwrites what is freed: a sketch can be tested for a visitor.
    sql.execute("PRAGMA secure_delete = ON");
    this.writing = sql;
    this.timeline = new Timeline(VisitTimes.zone(new Settings(sql).require(Settings.ZONE)));
    this.isNew = isNew;
    new Upgrade(sql, timeline).run();
  }

  /**
   * Opens a store that exists. One of an older format is upgraded, in a copy if it is read-only.
   */
  public static VisitorStore open(Path file) throws IOException {
    return connect(file, null, !Files.isWritable(file));
  }

  /** Opens a store to merge from. It may be another release's, so only a copy is ever upgraded. */
  public static VisitorStore openSource(Path file) throws IOException {
    return connect(file, null, true);
  }

  /**
   * Opens a store, and first creates it, readable by its owner alone, if it is not there.
   *
   * @param zone the zone that it must have; with null, a new store takes the machine's
   */
  public static VisitorStore openOrCreate(Path file, @Nullable ZoneId zone) throws IOException {
    createFile(file);
    VisitorStore store = connect(file, zone == null ? ZoneId.systemDefault() : zone, false);
    try {
      requireZone(file, store.zone(), zone == null ? store.zone() : zone);
      return store;
    } catch (IOException e) {
      store.close();
      throw e;
    }
  }

  /** The zone of these stores, which is an error unless they can all be opened and share it. */
  public static ZoneId sharedZone(List<Path> files) throws IOException {
    ZoneId shared = null;
    for (Path file : files) {
      try (Sql sql = Sql.open(file)) {
        Schema.version(sql);
        ZoneId zone = VisitTimes.zone(new Settings(sql).require(Settings.ZONE));
        shared = shared == null ? zone : shared;
        requireZone(file, zone, shared);
      }
    }
    return Objects.requireNonNull(shared, "no stores");
  }

  /** Whether a file is this store, or one that SQLite keeps beside it while it is in use. */
  public static boolean isPartOf(Path store, Path file) throws IOException {
    Path main =
        file.resolveSibling(String.valueOf(file.getFileName()).replaceFirst("-(wal|shm)$", ""));
    return Files.exists(store) && Files.exists(main) && Files.isSameFile(store, main);
  }

  /** Whether opening it created it. */
  public boolean isNew() {
    return isNew;
  }

  /** The zone whose days the breakdowns are kept in. */
  public ZoneId zone() {
    return timeline.zone();
  }

  public Hits newHits() {
    return new Hits(timeline, spares, Hits.Kind.POSTED, 0);
  }

  /**
   * Hits of lines that a bookmark credits to this writer. A draft is one hit, and is kept apart.
   */
  public Hits newHits(long someWriter, boolean isDraft) {
    return new Hits(timeline, spares, isDraft ? Hits.Kind.DRAFT : Hits.Kind.READ, someWriter);
  }

  /** Hits that seem to be stored already, of which only the visitors are added. */
  public Hits newVisitors() {
    return new Hits(timeline, spares, Hits.Kind.VISITORS, 0);
  }

  /** How often days or dimensions have been forgotten. */
  public long deletions() throws IOException {
    return snapshot(sql -> new Settings(sql).deletions());
  }

  /** Stores hits, which cannot be used again. */
  public void add(Hits hits) throws IOException {
    write(transaction -> transaction.add(List.of(hits)));
  }

  /** Makes a change, and returns how many hits the store has gained by it. */
  public synchronized long write(Change change) throws IOException {
    var totals = new Totals(writing, timeline);
    return writing.writing(
        () -> {
          long before = totals.hits();
          change.apply(new Transaction(writing, timeline, writer));
          return totals.hits() - before;
        });
  }

  /**
   * Takes in what the other store has and this one lacks, and returns the number of those hits.
   * Others can write meanwhile. A merge that is refused changes nothing, and one that fails midway
   * is finished by merging again.
   */
  public long merge(VisitorStore source, MergeOptions options) throws IOException {
    requireZone(source.writing.file(), source.zone(), zone());
    return source.snapshot(
        theirs -> {
          MergePlan plan =
              snapshot(ours -> new MergePlan(ours, theirs, timeline, options.allowsOverlap()));
          var merge = new Merge(writing, theirs, timeline, options, plan);
          long hits = write(transaction -> merge.advance());
          while (!merge.isDone()) {
            Sql.letOthersWrite();
            hits += write(transaction -> merge.advance());
          }
          return hits;
        });
  }

  /** The source of a merge that is running, or was stopped before its end. */
  public Optional<String> unfinishedMerge() throws IOException {
    return snapshot(sql -> new Settings(sql).get(Settings.UNFINISHED_MERGE));
  }

  @Override
  public <T> T read(Visits.Question<T> question) throws IOException {
    return snapshot(sql -> question.answer(new Snapshot(sql, timeline)));
  }

  public <T> T bookmarks(Lookup<Bookmarks, T> lookup) throws IOException {
    return snapshot(sql -> lookup.in(new Bookmarks(sql)));
  }

  /** The time before which the retention has deleted all visits. None is taken in again. */
  public long firstSecond() throws IOException {
    return timeline.firstSecond(snapshot(sql -> new Settings(sql).firstDay()));
  }

  /** Whether it has read logs, or else event files. */
  public boolean hasRead(boolean logs) throws IOException {
    return snapshot(sql -> new StoredColumns(sql).has(logs));
  }

  /**
   * The columns to read a log or an event file by: those given, and the earlier ones for the rest.
   *
   * @throws IOException for another visitor key than the store's
   */
  public Columns complete(boolean isLog, Columns given) throws IOException {
    return snapshot(sql -> new StoredColumns(sql).complete(isLog, given));
  }

  /** The site's own hosts: as named, or else as its logs suggest. */
  public List<String> sites() throws IOException {
    return snapshot(sql -> new Settings(sql).sites());
  }

  /**
   * Closes it, and deletes it if this opening created it, it has no hit, and nobody else has it
   * open. A first attempt that fails thus does not settle the store's zone.
   *
   * @return whether it was deleted
   */
  public synchronized boolean abandon() throws IOException {
    try (writing) {
      closeReaders();
      return isNew
          && !Files.isSymbolicLink(writing.file())
          && writing.takeSoleUse()
          && new Totals(writing, timeline).hits() == 0
          && writing.deleteFile();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closeReaders();
    writing.close();
  }

  private void closeReaders() throws IOException {
    for (Sql reader = idleReaders.poll(); reader != null; reader = idleReaders.poll()) {
      reader.close();
    }
  }

  private static void requireZone(Path file, ZoneId zone, ZoneId wanted) throws IOException {
    if (!Times.isSameZone(zone, wanted)) {
      throw new IOException(
          file
              + ": its time zone is "
              + zone
              + ", not "
              + wanted
              + "; a store keeps its zone, so use that one or start another store");
    }
  }

  private <T> T snapshot(Lookup<Sql, T> lookup) throws IOException {
    Sql idle = idleReaders.poll();
    Sql sql = idle != null ? idle : writing.another();
    try {
      return sql.reading(() -> lookup.in(sql));
    } finally {
      idleReaders.add(sql);
    }
  }

  private static VisitorStore connect(Path file, @Nullable ZoneId zoneIfNew, boolean upgradesCopy)
      throws IOException {
    Sql sql = Sql.open(file);
    try {
      boolean isNew = zoneIfNew != null && Schema.createIfEmpty(sql, zoneIfNew);
      if (Schema.version(sql) < Schema.VERSION && upgradesCopy) {
        sql = sql.moveToCopy();
      }
      return new VisitorStore(sql, isNew);
    } catch (IOException | RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  private static void createFile(Path file) throws IOException {
    try {
      Files.createFile(file, SafeFiles.ownerOnlyFile(file));
    } catch (FileAlreadyExistsException e) {
      // It is opened as it is.
    } catch (NoSuchFileException e) {
      throw new IOException(file + ": its folder does not exist", e);
    }
  }
}
