package dev.headcount.visitors.ingest;

import dev.headcount.input.Batch;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Sink;
import dev.headcount.input.Source;
import dev.headcount.input.read.Input;
import dev.headcount.visitors.bookmark.Checkpoint;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The reading of one file, which can go on when the file has grown. Threads parse in parallel, and
 * hand over their rows in the file's order.
 */
final class Reading {
  /** A commit is due after this much text, unless most of its rows would hold only a few hits. */
  private static final long COMMIT_BYTES = 256 << 20;

  /**
   * Or after this much, between two days. The hits then wait too briefly to trouble the collector.
   */
  private static final long DAY_COMMIT_BYTES = 24 << 20;

  /** A few batches' rows are held at a time, and should stay in the processor's cache. */
  private static final int BLOCK_BYTES = 256 << 10;

  final Plan plan;

  private final VisitorStore store;
  private final CheckpointFinder checkpoints;
  private final KnownBookmarks knownBookmarks;
  private final RereadableSource content;
  private final RowPool pool;
  private final Recorder recorder;
  private final JoinedLogs joins = new JoinedLogs();

  private long offset;
  private String context = "";
  private long limit = Long.MAX_VALUE;
  private long committedOffset;
  private boolean leavesLastLine;
  private boolean hasHit;
  private boolean endsWithDraft;

  /** The file's first bytes, and those before the offset, when it was last read. */
  private List<RereadableSource.Sample> samples = List.of();

  /** Ends a reading that was only to find out whether there is anything new. */
  private static final class NewLineException extends IOException {
    private static final long serialVersionUID = 1;
  }

  Reading(
      VisitorStore store,
      KnownBookmarks knownBookmarks,
      RereadableSource content,
      Plan plan,
      RowPool pool) {
    this.store = store;
    this.checkpoints = new CheckpointFinder(content, plan);
    this.knownBookmarks = knownBookmarks;
    this.content = content;
    this.plan = plan;
    this.pool = pool;
    this.recorder = new Recorder(store, knownBookmarks, content, plan, pool);
  }

  /** Whether the file has lines, and all of them are known. Nothing is stored. */
  boolean isAllKnown() {
    try {
      knownBookmarks.prepareForAll();
      Notes notes = read(null, false, bytes -> {});
      return notes.newLines == 0 && !notes.leftLastLine && !isEmpty();
    } catch (IOException unreadableOrNew) {
      return false;
    }
  }

  boolean isEmpty() {
    return recorder.recognizer.lines() == 0;
  }

  /** The end of the text that has been read. */
  long offset() {
    return offset;
  }

  /** Leaves out the lines from this offset on. */
  void stopAt(long end) {
    limit = end;
  }

  /** Leaves out a last line that has no line end. */
  void leaveLastLine() {
    leavesLastLine = true;
  }

  /**
   * Whether another {@link #read} would go on at the right line. It does not read the file for
   * that.
   */
  boolean canGoOn() throws IOException {
    return !endsWithDraft && recorder.endsAtBookmark() && content.stillHas(samples);
  }

  /**
   * Reads to the end, and gives the committer what is new. A file that fails gives it nothing,
   * unless it is so long that a part had to be committed.
   *
   * @param isFollowed whether a last line without a line end is always left to wait for it
   */
  Notes read(@Nullable Committer committer, boolean isFollowed, LongConsumer progress)
      throws IOException {
    var notes = new Notes(content.name());
    recorder.notes = notes;
    long linesBefore = recorder.recognizer.lines();
    samples = offset == 0 ? List.of(content.start()) : samples;
    if (offset == 0 && committer != null && skipKnownStart()) {
      return notes;
    }
    notes.leftLastLine =
        !isFollowed
            && (leavesLastLine
                || (plan.isLog
                    && content.unfinishedEnd().filter(LastLine::isHalfWritten).isPresent()));
    Source rest = content.source().from(offset, context);
    rest = isFollowed || notes.leftLastLine ? rest.growing() : rest;
    List<String> readersNotes = parse(rest, committer, progress);
    recorder.recognizer.finish(!endsWithDraft);
    // The reader speaks of all lines, and has been heard on those that were known.
    if (notes.withoutRecord > 0 || notes.newLines == recorder.recognizer.lines() - linesBefore) {
      notes.ofReader = readersNotes;
    }
    if (committer != null) {
      if (!hasHit && notes.badTimes + notes.withoutVisitor > 0) {
        throw new IOException(
            content.name()
                + ": "
                + (notes.badTimes > 0 ? notes.firstBadTime : "no row has a visitor"));
      }
      List<RereadableSource.Sample> next =
          isFollowed ? List.of(content.start(), content.before(offset)) : List.of();
      handOver(committer);
      knownBookmarks.indexHeld();
      samples = next;
      if (hasHit && !endsWithDraft && notes.tooOld == 0) {
        var changes = new Changes();
        // Only a reader that starts at the top knows the directive of a line in the middle.
        recorder.checkpoint(checkpoints, offset, context.isEmpty()).ifPresent(changes::save);
        committer.add(changes, knownBookmarks);
      }
    }
    return notes;
  }

  /** Moves past what a checkpoint vouches for, and says whether that is the whole file. */
  private boolean skipKnownStart() throws IOException {
    Checkpoint known = checkpoints.find(store).orElse(null);
    if (known != null) {
      offset = checkpoints.isWhole() ? known.to() : known.resume();
      committedOffset = offset;
      recorder.recognizer.resume(known.used());
    }
    return known != null && checkpoints.isWhole();
  }

  /** Returns the reader's notes. */
  private List<String> parse(Source rest, @Nullable Committer committer, LongConsumer progress)
      throws IOException {
    InputSettings settings = plan.settings(content.settings());
    try {
      return new Input(List.of(rest), settings, plan.selection(), progress, BLOCK_BYTES)
          .readInOrder(() -> newSink(committer))
          .notes();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } finally {
      knownBookmarks.indexHeld();
    }
  }

  private Sink newSink(@Nullable Committer committer) {
    return new Sink() {
      private @Nullable Rows prepared;

      @Override
      public void prepare(Batch batch) {
        prepared = pool.read(batch, plan);
      }

      @Override
      public void accept(Batch batch) throws IOException {
        add(Objects.requireNonNull(prepared));
        checkpoints.add(batch);
        offset = Math.min(limit, batch.endOffset());
        context = batch.context();
        if (committer == null && recorder.notes.newLines > 0) {
          throw new NewLineException();
        } else if (committer != null && isCommitDue(committer)) {
          handOver(committer);
          committer.start(knownBookmarks);
        }
      }
    };
  }

  private void add(Rows rows) throws IOException {
    while (rows.size > 0 && rows.offsets[rows.size - 1] >= limit) {
      rows.size--;
      rows.endsWithDraft = false;
    }
    hasHit |= rows.hasHit;
    endsWithDraft |= rows.endsWithDraft;
    recorder.notes.hasPublicClient |= rows.hasPublicClient;
    recorder.notes.leftLastLine |= rows.leftLastLine;
    if (plan.isLog) {
      joins.mark(rows);
    }
    recorder.add(rows);
    recorder.recognizer.decide();
  }

  private boolean isCommitDue(Committer committer) {
    long due = recorder.hasJustBegunDay() ? DAY_COMMIT_BYTES : COMMIT_BYTES;
    return committer.isFullWith(recorder.memoryBytes(), recorder.isScattered())
        || (offset - committedOffset >= due && !committer.isBusy() && recorder.isCheapToStore());
  }

  private void handOver(Committer committer) throws IOException {
    // A rotation may have put another file's lines behind the first ones.
    if (!content.stillHas(samples)) {
      throw new Changes.StaleException();
    }
    Changes changes = recorder.take();
    if (hasHit) {
      changes.remember(plan);
    }
    committer.add(changes, knownBookmarks);
    committedOffset = offset;
  }
}
