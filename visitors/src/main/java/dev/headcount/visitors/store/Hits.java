package dev.headcount.visitors.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.Times;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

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
  /** Roughly the heap of a new cell, without its name. */
  private static final int CELL_BYTES = 400;

  private static final int RIPE_HITS_A_CELL = 30;

  private record Quarter(long number, Arrivals arrivals, Map<String, Values> day) {}

  private final Timeline timeline;
  private final Map<Long, Quarter> quarters = new HashMap<>();
  private final Map<Long, Map<String, Values>> days = new TreeMap<>();
  private long count;
  private long cells;
  private long memoryBytes;

  // The latest hit, which tags apply to.
  private Quarter quarter = new Quarter(Long.MIN_VALUE, new Arrivals(), Map.of());
  private long visitor;
  private boolean isBot;

  Hits(Timeline timeline) {
    this.timeline = timeline;
  }

  /**
   * Counts a hit by the visitor with this hash.
   *
   * @throws InvalidRequestException unless the time lies between 1970 and 2099
   */
  public void add(long epochSecond, long visitor, boolean isBot) {
    long number = Timeline.quarterOf(epochSecond);
    if (number != quarter.number) {
      Quarter known = quarters.get(number);
      quarter = known != null ? known : open(number, epochSecond);
    }
    count++;
    this.visitor = visitor;
    this.isBot = isBot;
    memoryBytes += quarter.arrivals.add(visitor, isBot);
  }

  /** Gives the latest hit its value of a dimension, as UTF-8. An empty value is none. */
  public void tag(String dimension, byte[] bytes, int from, int to) {
    if (from == to) {
      return;
    }
    Values values = quarter.day.get(dimension);
    if (values == null) {
      values = new Values();
      quarter.day.put(dimension, values);
    }
    int end = Math.min(to, from + Dimensions.MAX_VALUE_BYTES);
    Arrivals arrivals = values.find(bytes, from, end);
    if (arrivals == null) {
      arrivals = values.open(bytes, from, end);
      cells++;
      memoryBytes += CELL_BYTES + 2L * (end - from);
    }
    memoryBytes += arrivals.add(visitor, isBot);
  }

  /** Gives the latest hit its value of a dimension. An empty value is none. */
  public void tag(String dimension, String value) {
    byte[] bytes = value.getBytes(UTF_8);
    tag(dimension, bytes, 0, bytes.length);
  }

  /** About how much heap it holds, for deciding when to store it. */
  public long memoryBytes() {
    return memoryBytes;
  }

  /** Whether its cells have enough hits each for storing them now to cost little. */
  public boolean isRipe() {
    return count >= RIPE_HITS_A_CELL * cells;
  }

  Map<Long, Crowd> quarters() {
    Map<Long, Crowd> crowds = new TreeMap<>();
    quarters.forEach((number, held) -> crowds.put(number, held.arrivals.settle()));
    return crowds;
  }

  /** For each day, the values of each dimension. */
  Map<Long, Map<String, Values>> days() {
    return days;
  }

  private Quarter open(long number, long epochSecond) {
    Times.requireVisitTime(epochSecond);
    var opened =
        new Quarter(
            number,
            new Arrivals(),
            days.computeIfAbsent(timeline.dayOf(number), d -> new HashMap<>()));
    quarters.put(number, opened);
    cells++;
    memoryBytes += CELL_BYTES;
    return opened;
  }
}
