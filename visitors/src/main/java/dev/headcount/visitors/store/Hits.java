package dev.headcount.visitors.store;

import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.VisitTimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Hits gathered in memory, to be stored in one transaction. It is for one thread.
 *
 * <pre>{@code
 * hits.add(epochSecond, ValueHash.of("alice"), false);
 * hits.tag("page", "/pricing");
 * store.add(hits);
 * }</pre>
 */
public final class Hits {
  /** Roughly the heap of a new quarter hour, and of a full one. */
  private static final int QUARTER_BYTES = 400;

  private static final int FULL_QUARTER_HITS = 3000;

  private static final int WORTHWHILE_HITS_A_CELL = 30;

  private static final int MANY_DAYS = 8;

  /** One hit in this many is few. */
  private static final int FEW_IN = 50;

  private record Quarter(long number, Bucket bucket, DayHits day) {}

  private final Timeline timeline;
  private final SpareArrays spares;
  private final Kind kind;
  private final long writer;
  private final Map<Long, Quarter> quarters = new HashMap<>();
  private final Map<Long, DayHits> days = new TreeMap<>();
  private long count;
  private long dayChanges;
  private long memoryBytes;

  // The latest event, which tags apply to. It enters its day with the first of them.
  private Quarter quarter =
      new Quarter(Long.MIN_VALUE, new Bucket(), new DayHits(new SpareArrays()));
  private final long[] visitor = new long[1];
  private final Client[] client = new Client[1];
  private boolean isTagged;

  /** Whose they are, and how they are kept. */
  enum Kind {
    /** Of the writer that the store's own transactions have. */
    POSTED,
    READ,
    DRAFT,
    /** Their hits are stored already, and only their visitors are added. */
    VISITORS
  }

  Hits(Timeline timeline, SpareArrays spares, Kind kind, long writer) {
    this.spares = spares;
    this.timeline = timeline;
    this.kind = kind;
    this.writer = writer;
  }

  /**
   * Counts an event by the visitor with this hash.
   *
   * @throws InvalidRequestException unless the time lies between 1970 and 2099
   */
  public void add(long epochSecond, long visitor, boolean isBot) {
    add(epochSecond, visitor, isBot ? Client.BOT : Client.PERSON);
  }

  /** The same for a hit that may show neither a person nor a bot. */
  public void add(long epochSecond, long visitor, Client client) {
    enter(epochSecond);
    this.visitor[0] = visitor;
    this.client[0] = client;
    isTagged = false;
    count(this.visitor, this.client, 0, 1);
  }

  /** Gives the latest event its value of a dimension. An empty value is none. */
  public void tag(String dimension, String value) {
    if (!value.isEmpty()) {
      if (!isTagged) {
        quarter.day.add(visitor, client, 0, 1);
        isTagged = true;
      }
      quarter.day.tag(new Tag[] {new Tag(dimension, value)}, 0, 1);
    }
  }

  /**
   * Counts many hits, with an array for each of their parts.
   *
   * @param tags for each dimension each hit's tag; null where there is none
   */
  public void addAll(
      long[] seconds, long[] visitors, Client[] clients, @Nullable Tag[][] tags, int from, int to) {
    for (int start = from, end; start < to; start = end) {
      enter(seconds[start]);
      end = endOfQuarter(seconds, start, to);
      count(visitors, clients, start, end);
      if (tags.length > 0) {
        quarter.day.add(visitors, clients, start, end);
      }
      for (@Nullable Tag[] dimension : tags) {
        if (dimension != null) {
          quarter.day.tag(dimension, start, end);
        }
      }
    }
  }

  /** Whether its latest hits are the first few of a day. */
  public boolean hasJustBegunDay() {
    return quarter.day.size() < count / FEW_IN;
  }

  /** About how much heap it holds, for deciding when to store it. */
  public long memoryBytes() {
    return memoryBytes + days.values().stream().mapToLong(DayHits::memoryBytes).sum();
  }

  /** Whether its cells have enough hits each for storing them now to cost little. */
  public boolean isCheapToStore() {
    long cells = quarters.size() + days.values().stream().mapToLong(DayHits::values).sum();
    return count >= WORTHWHILE_HITS_A_CELL * cells;
  }

  /** Whether its hits jump back and forth between many days. */
  public boolean isScattered() {
    return days.size() >= MANY_DAYS && dayChanges > (long) MANY_DAYS * days.size();
  }

  /** The draft of its rows. */
  long draft() {
    return kind == Kind.DRAFT ? writer : Row.NO_DRAFT;
  }

  /** Adds its hits to the rows of their quarter hours. */
  void moveQuarters(long storesWriter, Map<Row.RowKey<Long>, Row> rows) {
    quarters.forEach(
        (number, held) ->
            rows.merge(
                new Row.RowKey<>(number, draft()), row(held.bucket, storesWriter), Row::add));
    quarters.clear();
  }

  Set<Long> days() {
    return days.keySet();
  }

  /** Adds a day's hits to the new rows of their dimensions. */
  void moveValues(long storesWriter, long day, Map<Row.RowKey<String>, List<NewRows>> tables) {
    DayHits hits = Objects.requireNonNull(days.get(day));
    for (Column column : hits.columns()) {
      tables
          .computeIfAbsent(new Row.RowKey<>(column.dimension, draft()), key -> new ArrayList<>())
          .add(new NewRows(hits, column, writer(storesWriter), kind != Kind.VISITORS));
    }
  }

  /** Lets go of a day that has been stored. */
  void release(long day) {
    Objects.requireNonNull(days.remove(day)).release();
  }

  private long writer(long storesWriter) {
    return kind == Kind.POSTED ? storesWriter : writer;
  }

  private Row row(Bucket bucket, long storesWriter) {
    return Row.of(kind == Kind.VISITORS ? bucket.withHits(0) : bucket, writer(storesWriter));
  }

  private void enter(long epochSecond) {
    long number = Timeline.quarterOf(epochSecond);
    if (number != quarter.number) {
      DayHits before = quarter.day;
      quarter = open(number, epochSecond);
      dayChanges += quarter.day.equals(before) ? 0 : 1;
    }
  }

  private int endOfQuarter(long[] seconds, int from, int to) {
    long first = quarter.number * Timeline.QUARTER_SECONDS;
    int end = from + 1;
    while (end < to && seconds[end] >= first && seconds[end] < first + Timeline.QUARTER_SECONDS) {
      end++;
    }
    return end;
  }

  private void count(long[] visitors, Client[] clients, int from, int to) {
    memoryBytes += quarter.bucket.hits() < FULL_QUARTER_HITS ? 2L * Long.BYTES * (to - from) : 0;
    count += to - from;
    for (int hit = from; hit < to; hit++) {
      quarter.bucket.add(visitors[hit], clients[hit]);
    }
  }

  private Quarter open(long number, long epochSecond) {
    Quarter opened = quarters.get(number);
    if (opened == null) {
      VisitTimes.require(epochSecond);
      DayHits day = days.computeIfAbsent(timeline.dayOf(number), d -> new DayHits(spares));
      opened = new Quarter(number, new Bucket(), day);
      quarters.put(number, opened);
      memoryBytes += QUARTER_BYTES;
    }
    return opened;
  }
}
