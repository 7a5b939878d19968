package dev.headcount.visitors.ingest;

import dev.headcount.host.UserSetting;
import dev.headcount.sketch.ValueHash;
import dev.headcount.visitors.bookmark.Bookmark;
import dev.headcount.visitors.bookmark.BookmarkBuilder;
import dev.headcount.visitors.bookmark.Checkpoint;
import dev.headcount.visitors.bookmark.Recognizer;
import dev.headcount.visitors.bookmark.Stretch;
import dev.headcount.visitors.store.Hits;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Holds a file's rows until they have their verdicts. Then it makes hits of the new ones, and
 * bookmarks of them all, so that the file is known as a whole from then on.
 */
final class Recorder implements Recognizer.Listener {
  private final VisitorStore store;
  private final KnownBookmarks knownBookmarks;
  private final RereadableSource content;
  private final Plan plan;
  private final RowPool pool;
  final Recognizer recognizer;

  Notes notes;

  private final Queue<Rows> held = new ArrayDeque<>();

  /** The first line without a verdict, and its place in the first of the held rows. */
  private long line;

  private int row;

  private Changes changes = new Changes();

  // The latest lines are in the builder, or else a copy of the start of a bookmark, or neither.
  private @Nullable BookmarkBuilder builder;
  private boolean isBuilderSaved;
  private @Nullable Bookmark latest;
  private long latestLines;

  /** Where in the file that builder or that copy starts. */
  private long latestOffset;

  private long writer = ThreadLocalRandom.current().nextLong();
  private @Nullable Hits hits;
  private @Nullable Backlog backlog;
  private @Nullable Format1Lines format1Lines;

  Recorder(
      VisitorStore store,
      KnownBookmarks knownBookmarks,
      RereadableSource content,
      Plan plan,
      RowPool pool) {
    this.store = store;
    this.knownBookmarks = knownBookmarks;
    this.content = content;
    this.plan = plan;
    this.pool = pool;
    this.recognizer = new Recognizer(knownBookmarks.index, this);
    this.notes = new Notes(content.name());
  }

  /** Takes the file's next rows, and gives them back to the pool when it is done with them. */
  void add(Rows rows) throws IOException {
    held.add(rows);
    for (int i = 0; i < rows.size; i++) {
      knownBookmarks.prepareFor(rows.seconds[i]);
    }
    for (int from = 0, to; from < rows.size; from = to) {
      to = rows.endOfPart(from + 1);
      recognizer.add(rows.hashes, from, to, rows.startsPart[from]);
    }
  }

  long memoryBytes() {
    return changes.memoryBytes() + (hits == null ? 0 : hits.memoryBytes());
  }

  boolean isCheapToStore() {
    return hits == null || hits.isCheapToStore();
  }

  /** Whether the file's rows have turned out to be in no order of time. */
  boolean isScattered() {
    return backlog != null;
  }

  /** Whether a commit now would leave only a few of a day's hits apart from the rest. */
  boolean hasJustBegunDay() {
    return hits != null && hits.hasJustBegunDay();
  }

  /** Hands over what it has recorded so far. It can go on afterwards. */
  Changes take() {
    save();
    while (!held.isEmpty() && row == held.element().size) {
      pool.recycle(held.remove());
      row = 0;
    }
    Changes taken = changes;
    changes = new Changes();
    return taken;
  }

  /** Whether the file so far ends just as a bookmark does, which nobody else has moved. */
  boolean endsAtBookmark() {
    return latest != null
        && latestLines == latest.lines()
        && latest.equals(knownBookmarks.index.get(latest.id()));
  }

  /** The checkpoint of the file so far, if it ends at a bookmark. */
  Optional<Checkpoint> checkpoint(CheckpointFinder checkpoints, long end, boolean canResume) {
    Bookmark last = latest;
    return last == null || !endsAtBookmark()
        ? Optional.empty()
        : checkpoints.at(
            end,
            canResume ? latestOffset : 0,
            last,
            canResume ? recognizer.usedBeside(last) : Map.of());
  }

  @Override
  public void unread(long to) throws IOException {
    while (line < to) {
      Rows rows = advance();
      BookmarkBuilder bookmark = record(rows);
      count(rows, bookmark);
      if (hits != null && bookmark.endsWith(writer)) {
        countPlainRows(rows, to - line, bookmark, hits);
      }
    }
  }

  /** Goes on from a hit with all the next rows that need no thought, which is nearly all. */
  private void countPlainRows(Rows rows, long most, BookmarkBuilder bookmark, Hits into) {
    long room = Math.min(most, BookmarkBuilder.MAX_LINES - bookmark.lines());
    int limit = (int) Math.min(rows.size - (rows.endsWithDraft ? 1 : 0), row + room);
    int end = rows.endOfHitsSince(knownBookmarks.firstPlainSecond(), row, limit);
    if (row < end) {
      bookmark.continueWith(rows.hashes, rows.seconds, row, end);
      if (backlog != null) {
        backlog.add(rows, row, end, into);
      } else {
        rows.addHits(row, end, into);
        backlog = into.isScattered() ? new Backlog(plan.tags) : null;
      }
      notes.newLines += end - row;
      notes.hits += end - row;
      line += end - row;
      row = end;
    }
  }

  @Override
  public void known(long to) {
    while (line < to) {
      record(advance());
    }
  }

  /**
   * A wrong guess may cost their hits, but never their visitors: adding those again does no harm.
   */
  @Override
  public void unchecked(long from, long to) throws IOException {
    if (from >= to) {
      return;
    }
    Hits visitors = store.newVisitors();
    long first = line - row;
    for (Rows rows : held) {
      for (long each = Math.max(from, first); each < Math.min(to, first + rows.size); each++) {
        int at = (int) (each - first);
        if (!rows.isDraft(at)
            && rows.seconds[at] >= 0
            && !knownBookmarks.isDeleted(rows.seconds[at])) {
          rows.addHits(at, at + 1, visitors);
        }
      }
      first += rows.size;
    }
    changes.add(visitors);
  }

  @Override
  public void copied(long to, Bookmark bookmark, long lines) {
    close();
    if (line == to - lines && line < to) {
      Rows rows = advance();
      latestOffset = rows.offsets[row - 1];
    }
    while (line < to) {
      advance();
    }
    latest = bookmark;
    latestLines = lines;
  }

  @Override
  public void outgrown(Bookmark bookmark) {
    changes.withdrawDraft(bookmark);
  }

  @Override
  public boolean startsWithDraft(long someLine, Bookmark bookmark) throws IOException {
    long place = someLine - line + row;
    for (Rows rows : held) {
      if (place < rows.size) {
        return hasOutgrown(rows, (int) place, bookmark);
      }
      place -= rows.size;
    }
    return false;
  }

  private boolean hasOutgrown(Rows rows, int at, Bookmark bookmark) throws IOException {
    int length = bookmark.draft().bytes();
    if (rows.lengths[at] <= length) {
      return false;
    }
    try (InputStream in = content.open()) {
      in.skipNBytes(rows.offsets[at]);
      return ValueHash.of(in.readNBytes(length)) == bookmark.lastHash();
    }
  }

  /** Moves past the next line, which is then the one before {@link #row} in the rows returned. */
  private Rows advance() {
    Rows rows = held.element();
    while (row == rows.size) {
      pool.recycle(held.remove());
      rows = held.element();
      row = 0;
    }
    line++;
    row++;
    return rows;
  }

  private BookmarkBuilder record(Rows rows) {
    int at = row - 1;
    boolean isFull = (builder == null ? latestLines : builder.lines()) >= BookmarkBuilder.MAX_LINES;
    if (rows.startsPart[at] || (isFull && !rows.isDraft(at))) {
      close();
    }
    if (builder == null) {
      latestOffset = latest == null ? rows.offsets[at] : latestOffset;
      builder = latest == null ? new BookmarkBuilder() : new BookmarkBuilder(latest, latestLines);
      recognizer.ignore(builder.id());
    }
    builder.add(rows.hashes[at], rows.seconds[at]);
    isBuilderSaved = false;
    if (rows.isDraft(at)) {
      builder.endWithDraft(rows.lengths[at], content.pathHash());
    }
    return builder;
  }

  private void count(Rows rows, BookmarkBuilder bookmark) throws IOException {
    int at = row - 1;
    long second = rows.seconds[at];
    if (knownBookmarks.mayBeOfFormat1(second)
        && content.isText()
        && format1Lines().has(rows.offsets[at])) {
      bookmark.credit(Stretch.FORMAT_1);
      return;
    }
    if (line == 1 && content.pathHash() != 0) {
      for (Bookmark lone : knownBookmarks.loneDrafts(content.pathHash())) {
        if (hasOutgrown(rows, at, lone)) {
          outgrown(lone);
        }
      }
    }
    if (!bookmark.continues(writer) || rows.isDraft(at)) {
      saveHits();
      writer = ThreadLocalRandom.current().nextLong();
    }
    bookmark.credit(writer);
    notes.newLines++;
    if (second >= 0 && second >= knownBookmarks.firstSecond()) {
      hits = hits != null ? hits : store.newHits(writer, rows.isDraft(at));
      rows.addHits(at, at + 1, hits);
      notes.hits++;
    } else {
      skip(rows, at);
    }
  }

  private void skip(Rows rows, int at) throws IOException {
    long second = rows.seconds[at];
    notes.tooOld += second >= 0 ? 1 : 0;
    notes.withoutRecord += second == Rows.NO_RECORD ? 1 : 0;
    notes.withoutVisitor += second == Rows.NO_VISITOR ? 1 : 0;
    if (second == Rows.BAD_TIME && notes.badTimes++ == 0) {
      notes.firstBadTime = rows.badTimes.getOrDefault(at, "");
      if (!plan.isLog && !content.settings().skipsBad()) {
        throw new IOException(
            content.name()
                + ": "
                + notes.firstBadTime
                + "; "
                + UserSetting.SKIP_BAD
                + " skips such rows");
      }
    }
  }

  private Format1Lines format1Lines() throws IOException {
    if (format1Lines == null) {
      format1Lines = knownBookmarks.format1Lines(content);
    }
    return format1Lines;
  }

  private void close() {
    save();
    builder = null;
    latest = null;
    latestLines = 0;
  }

  private void save() {
    saveHits();
    if (builder != null && !isBuilderSaved) {
      latest = builder.build();
      latestLines = latest.lines();
      isBuilderSaved = true;
      // Lines are not marked as read before one of them has shown that the columns are right.
      if (latest.lastSecond() >= Math.max(0, knownBookmarks.firstSecond())) {
        changes.save(latest);
      }
    }
  }

  private void saveHits() {
    if (hits != null) {
      if (backlog != null) {
        backlog.moveTo(hits);
      }
      changes.add(hits);
      hits = null;
    }
  }
}
