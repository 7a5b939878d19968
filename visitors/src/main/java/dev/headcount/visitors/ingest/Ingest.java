package dev.headcount.visitors.ingest;

import dev.headcount.host.UserSetting;
import dev.headcount.input.Column;
import dev.headcount.input.Format;
import dev.headcount.input.InputException;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Selection;
import dev.headcount.input.Source;
import dev.headcount.input.read.Input;
import dev.headcount.visitors.Columns;
import dev.headcount.visitors.client.Countries;
import dev.headcount.visitors.store.Dimensions;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Adds the hits of access logs and event files to a store, each once. Lines are known by their
 * content, so a file that has grown, or that overlaps others, gives only what is new. An instance
 * is for one thread; any number of them may read the same file into the same store.
 */
public final class Ingest {
  private final VisitorStore store;
  private final InputSettings settings;
  private final Columns columns;
  private final @Nullable Countries countries;
  private final RowPool pool;

  /** The latest plans for logs and for events, which remember the values that they have met. */
  private final Map<Boolean, Plan> latestPlans = new HashMap<>();

  /** Null after a failure, since it may then have bookmarks that were never stored. */
  private @Nullable KnownBookmarks knownBookmarks;

  /** Where {@link #addGrowth} stopped, so that its next call need not read the file again. */
  private @Nullable Reading followed;

  private boolean hasSeenPublicClient;

  /** With {@code countries}, it looks up each client of a log whose line names no country. */
  public Ingest(
      VisitorStore store, InputSettings settings, Columns columns, @Nullable Countries countries) {
    this.countries = countries;
    this.store = store;
    this.settings = settings;
    this.columns = columns;
    this.pool = new RowPool(store.zone());
  }

  /**
   * Reads files and streams in order. If one fails, those before it are stored.
   *
   * @param progress told how many more stored bytes were read
   * @param notes told at the end, also after a failure, what the user should know
   */
  public Outcome add(List<Source> sources, LongConsumer progress, Consumer<String> notes)
      throws IOException {
    List<RereadableSource> contents = new ArrayList<>();
    try {
      for (Source source : sources) {
        contents.add(RereadableSource.of(source, settings));
      }
      return new Run(contents, false, progress).finish(notes);
    } finally {
      for (RereadableSource content : contents) {
        content.close();
      }
    }
  }

  /** Reads the whole lines that a file has gained, in a time that does not grow with the file. */
  void addGrowth(Source source, Consumer<String> notes) throws IOException {
    // An empty file does not show yet whether it is a log.
    if (source.size() > 0) {
      new Run(List.of(RereadableSource.of(source, settings)), true, bytes -> {}).finish(notes);
    }
  }

  /** Reads a file that was opened as this source, and has been moved since. */
  void addMoved(Source source, FileChannel file, Consumer<String> notes) throws IOException {
    RereadableSource content = RereadableSource.ofMoved(source, settings, file);
    new Run(List.of(content), false, bytes -> {}).finish(notes);
  }

  /** A file is a log if its content says so, unless the user treats it as events. */
  private Format formatOf(RereadableSource content, boolean hasOnlyEvents) throws IOException {
    Format named =
        new Input(List.of(content.source()), settings, Selection.of(Column.wholeRecord()))
            .formatOf(content.source());
    if (settings.format() != null && named != Format.LINES) {
      return named;
    }
    boolean expectsEvents = columns.time() != null || hasOnlyEvents;
    if (named == Format.LINES && !expectsEvents) {
      return Format.LOG;
    }
    boolean isMeantAsEvents =
        named == Format.PARQUET
            || (named == Format.JSONL
                && (expectsEvents
                    || columns.dimensions().keySet().stream().anyMatch(Dimensions::isOfRequests)));
    if (named == Format.LOG
        || (!isMeantAsEvents
            && Input.holdsLog(content.source(), content.settings(), eventColumns()))) {
      return Format.LOG;
    }
    return named == Format.LINES ? Format.CSV : named;
  }

  /** The columns that make a file one of events, even if it looks like a log. */
  private Selection eventColumns() {
    List<String> names =
        new ArrayList<>(columns.visitor().isEmpty() ? List.of("visitor") : columns.visitor());
    names.add(Objects.requireNonNullElse(columns.time(), "time"));
    return new Selection(names.stream().<Column>map(Column::named).toList());
  }

  /** One call's work, which starts again whenever another reader turns out to have overtaken it. */
  private final class Run {
    private final List<RereadableSource> contents = new ArrayList<>();
    private final boolean isFollowed;
    private final LongConsumer progress;
    private final Committer committer = new Committer(store);
    private final Map<Boolean, Plan> plans = new HashMap<>();
    private final Map<Integer, List<String>> notes = new TreeMap<>();

    /**
     * Where each file ended the first time. A follower would overtake every chase of a busy log.
     */
    private final Map<Integer, Long> ends = new HashMap<>();

    Run(List<RereadableSource> given, boolean isFollowed, LongConsumer progress)
        throws IOException {
      boolean hasOnlyEvents = store.hasRead(false) && !store.hasRead(true);
      for (RereadableSource content : given) {
        contents.add(content.as(formatOf(content, hasOnlyEvents)));
      }
      this.isFollowed = isFollowed;
      this.progress = progress;
    }

    Outcome finish(Consumer<String> listener) throws IOException {
      try {
        while (true) {
          try {
            return new Outcome(attempt(), plans.containsKey(true));
          } catch (Changes.StaleException e) {
            // What was stored so far is recognised, and the rest is judged anew.
          }
        }
      } finally {
        notes.values().stream().flatMap(List::stream).distinct().forEach(listener);
      }
    }

    private long attempt() throws IOException {
      KnownBookmarks known = knownBookmarks != null ? knownBookmarks : new KnownBookmarks(store);
      Reading last = knownBookmarks != null ? followed : null;
      knownBookmarks = null;
      followed = isFollowed ? null : last;
      known.refresh();
      try {
        for (int index = 0; index < contents.size(); index++) {
          read(index, known, isFollowed ? last : null);
        }
      } finally {
        committer.finish(known);
      }
      knownBookmarks = known.isLarge() && !isFollowed ? null : known;
      return committer.storedHits();
    }

    private void read(int index, KnownBookmarks known, @Nullable Reading last) throws IOException {
      RereadableSource content = contents.get(index);
      Plan plan = planOf(content);
      boolean goesOn = last != null && last.plan.columns.equals(plan.columns) && last.canGoOn();
      Reading reading =
          last != null && goesOn ? last : new Reading(store, known, content, plan, pool);
      try {
        read(index, reading);
      } catch (InputException e) {
        // A file that was read with other options need not fit today's.
        if (new Reading(store, known, content, plan.forRecognising(content), pool).isAllKnown()) {
          return;
        }
        if (isFollowed || e.unknownColumn() != null || content.unfinishedEnd().isEmpty()) {
          throw explained(e, plan);
        }
        // Perhaps its last row is malformed only because it is half written.
        Reading again = new Reading(store, known, content, plan, pool);
        again.leaveLastLine();
        read(index, again);
        if (again.isEmpty()) {
          throw e;
        }
      }
    }

    private void read(int index, Reading reading) throws IOException {
      reading.stopAt(ends.getOrDefault(index, Long.MAX_VALUE));
      Notes found = reading.read(committer, isFollowed, progress);
      ends.put(index, reading.offset());
      if (isFollowed) {
        followed = reading;
        // A quiet moment, with health checks alone, says nothing about a log with other clients.
        hasSeenPublicClient |= found.hasPublicClient;
        found.hasPublicClient = hasSeenPublicClient;
      }
      notes.merge(index, found.lines(), (before, now) -> found.newLines > 0 ? now : before);
    }

    private Plan planOf(RereadableSource content) throws IOException {
      boolean isLog = content.settings().format() == Format.LOG;
      Plan plan = plans.get(isLog);
      if (plan == null) {
        Columns complete = Plan.complete(columns, isLog, store);
        plan = latestPlans.get(isLog);
        if (plan == null || !plan.columns.equals(complete)) {
          plan = new Plan(complete, isLog ? new Requests(countries) : null);
          latestPlans.put(isLog, plan);
        }
        plans.put(isLog, plan);
      }
      return plan;
    }

    private IOException explained(InputException e, Plan plan) {
      String missing = e.unknownColumn();
      if (missing != null && missing.equals(plan.columns.time())) {
        return new IOException(
            e.getMessage() + "; name the time's column with " + UserSetting.TIME, e);
      }
      if (missing != null && plan.columns.visitor().contains(missing)) {
        return new IOException(
            e.getMessage() + "; name the visitor's column with " + UserSetting.VISITOR, e);
      }
      for (Map.Entry<String, String> dimension : plan.columns.dimensions().entrySet()) {
        if (dimension.getValue().equals(missing)
            && !columns.dimensions().containsKey(dimension.getKey())) {
          return new IOException(
              e.getMessage()
                  + "; the store expects that column for its dimension "
                  + dimension.getKey()
                  + ". Give "
                  + UserSetting.DIMENSION.as("NAME=COLUMN")
                  + ", or leave out COLUMN if this file has no such column",
              e);
        }
      }
      return e;
    }
  }
}
