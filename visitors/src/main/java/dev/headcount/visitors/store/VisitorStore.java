package dev.headcount.visitors.store;

import dev.headcount.sketch.CompositeKey;
import dev.headcount.visitors.Times;
import dev.headcount.visitors.Visits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Visits in one SQLite file. Any number of threads and processes may read and write it at once, and
 * what a write has returned from is on the disk.
 */
public final class VisitorStore implements Visits.Source, Closeable {
  private final Path file;
  private final Sql writing;
  private final Queue<Sql> idleReaders = new ConcurrentLinkedQueue<>();
  private final Timeline timeline;
  private final long writer;
  private final boolean isNew;

  /** The inside of a transaction that writes. */
  public interface Change {
    void apply(Transaction transaction) throws IOException;
  }

  private VisitorStore(Sql sql, boolean isNew) throws IOException {
    Schema.check(sql);
    sql.update("PRAGMA synchronous = FULL");
    var settings = new Settings(sql);
    this.file = sql.file();
    this.writing = sql;
    this.timeline = new Timeline(Times.zone(settings.require(Settings.ZONE)));
    this.writer = writerOf(file, settings.require(Settings.ID));
    this.isNew = isNew;
  }

  /** Opens a store that exists. */
  public static VisitorStore open(Path file) throws IOException {
    return connect(file, null);
  }

  /**
   * Opens a store, and first creates it, readable by its owner alone, if it is not there.
   *
   * @param zone the zone that it must have; with null, a new store takes the machine's
   */
  public static VisitorStore openOrCreate(Path file, @Nullable ZoneId zone) throws IOException {
    createFile(file);
    VisitorStore store = connect(file, zone == null ? ZoneId.systemDefault() : zone);
    try {
      store.requireZone(zone == null ? store.zone() : zone);
      return store;
    } catch (IOException e) {
      store.close();
      throw e;
    }
  }

  /** The zone of these stores, which is an error unless they can all be opened and merged. */
  public static ZoneId sharedZone(List<Path> files) throws IOException {
    ZoneId shared = null;
    for (Path file : files) {
      try (VisitorStore store = open(file)) {
        shared = shared == null ? store.zone() : shared;
        store.requireZone(shared);
      }
    }
    return Objects.requireNonNull(shared, "no stores");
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
    return new Hits(timeline);
  }

  /** Stores hits, which cannot be used again. */
  public void add(Hits hits) throws IOException {
    write(transaction -> transaction.add(hits));
  }

  public synchronized void write(Change change) throws IOException {
    writing.writing(
        () -> {
          change.apply(new Transaction(writing, timeline, writer));
          return true;
        });
  }

  /** Takes in what the other store has and this one lacks, and returns the number of those hits. */
  public synchronized long merge(VisitorStore source) throws IOException {
    source.requireZone(zone());
    var transaction = new Transaction(writing, timeline, writer);
    return writing.writing(() -> source.snapshot(transaction::merge));
  }

  @Override
  public <T> T read(Visits.Question<T> question) throws IOException {
    return snapshot(sql -> question.answer(new Snapshot(sql, timeline)));
  }

  /** The bookmarks of content whose first line has this hash. */
  public List<Bookmark> bookmarks(long head) throws IOException {
    return snapshot(sql -> new Bookmarks(sql).withHead(head));
  }

  /** The hashes of the first lines of all content that was read. */
  public List<Long> heads() throws IOException {
    return snapshot(sql -> new Bookmarks(sql).heads());
  }

  /** What told visitors apart in the logs read so far. */
  public Optional<String> identity() throws IOException {
    return snapshot(sql -> new Settings(sql).get(Settings.IDENTITY));
  }

  /** The site's own hosts: as named, or else as its logs suggest. */
  public List<String> sites() throws IOException {
    return snapshot(sql -> new Settings(sql).sites());
  }

  @Override
  public synchronized void close() throws IOException {
    for (Sql reader = idleReaders.poll(); reader != null; reader = idleReaders.poll()) {
      reader.close();
    }
    writing.close();
  }

  private void requireZone(ZoneId wanted) throws IOException {
    if (!Times.isSameZone(zone(), wanted)) {
      throw new IOException(file + ": its time zone is " + zone() + ", not " + wanted);
    }
  }

  private interface Reading<T> {
    T from(Sql sql) throws IOException;
  }

  private <T> T snapshot(Reading<T> reading) throws IOException {
    Sql idle = idleReaders.poll();
    Sql sql = idle != null ? idle : new Sql(file);
    try {
      return sql.reading(() -> reading.from(sql));
    } finally {
      idleReaders.add(sql);
    }
  }

  private static VisitorStore connect(Path file, @Nullable ZoneId zoneIfNew) throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new IOException(file + ": " + Schema.NOT_A_STORE + ", which is one file");
    }
    var sql = new Sql(file);
    try {
      return new VisitorStore(sql, zoneIfNew != null && Schema.createIfEmpty(sql, zoneIfNew));
    } catch (IOException | RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  private static void createFile(Path file) throws IOException {
    try {
      if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      } else {
        Files.createFile(file);
      }
    } catch (FileAlreadyExistsException e) {
      // It is opened as it is.
    } catch (NoSuchFileException e) {
      throw new IOException(file + ": its folder does not exist", e);
    }
  }

  /**
   * Names the file as well as the store, so that a copy which goes on counting is a writer of its
   * own, and a merge of the two loses the hits of neither.
   */
  private static long writerOf(Path file, String id) throws IOException {
    Object inode = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    return new CompositeKey()
        .add(id)
        .add(file.toRealPath().toString())
        .add(String.valueOf(inode))
        .hash();
  }
}
