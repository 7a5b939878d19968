package dev.headcount.visitors.ingest;

import dev.headcount.input.Batch;
import dev.headcount.sketch.CompositeKey;
import dev.headcount.sketch.ValueHash;
import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.store.Hits;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** One thread's work on batches of rows: first what needs no order, then adding them as hits. */
final class Rows {
  // Rows that are no hit have one of these in place of their time.
  private static final long BLANK = -1;
  private static final long NO_VISITOR = -2;
  private static final long BAD_TIME = -3;

  private final Plan plan;
  private final TimeColumn times;
  private final @Nullable Requests requests;
  private final CompositeKey key = new CompositeKey();

  private long[] seconds = {};
  private long[] visitors = {};
  private boolean[] bots = {};
  private String firstBadTime = "";

  Rows(Plan plan, ZoneId zone) {
    this.plan = plan;
    this.times = new TimeColumn(zone);
    this.requests = plan.isLog ? new Requests() : null;
  }

  void read(Batch batch) {
    if (seconds.length < batch.size()) {
      seconds = new long[2 * batch.size()];
      visitors = new long[seconds.length];
      bots = new boolean[seconds.length];
    }
    readTimes(batch);
    readVisitors(batch);
    if (requests != null) {
      requests.read(batch, seconds, bots);
    }
  }

  /** Adds the rows that {@link #read} has seen, and counts them in the outcome. */
  void addTo(Hits hits, Batch batch, Outcome outcome) {
    for (int row = 0; row < batch.size(); row++) {
      if (seconds[row] >= 0) {
        addRow(hits, batch, row);
        outcome.hits++;
      } else if (seconds[row] == NO_VISITOR) {
        outcome.withoutVisitor++;
      } else if (seconds[row] == BAD_TIME && outcome.badTimes++ == 0) {
        outcome.firstBadTime = firstBadTime;
      }
    }
    outcome.hasPublicClient |= requests == null || requests.hasPublicClient();
  }

  private void readTimes(Batch batch) {
    firstBadTime = "";
    for (int row = 0; row < batch.size(); row++) {
      seconds[row] = time(batch, row);
    }
  }

  private void readVisitors(Batch batch) {
    for (int row = 0; row < batch.size(); row++) {
      visitors[row] = visitor(batch, row);
    }
  }

  private long time(Batch batch, int row) {
    int from = batch.start(row, plan.time);
    int to = from + batch.length(row, plan.time);
    if (!hasVisitor(batch, row)) {
      return from == to ? BLANK : NO_VISITOR;
    }
    try {
      return times.epochSecond(batch.bytes(), from, to);
    } catch (InvalidRequestException e) {
      firstBadTime = firstBadTime.isEmpty() ? String.valueOf(e.getMessage()) : firstBadTime;
      return BAD_TIME;
    }
  }

  private void addRow(Hits hits, Batch batch, int row) {
    hits.add(seconds[row], visitors[row], bots[row]);
    if (requests != null) {
      requests.tag(batch, row, hits);
    }
    for (int i = 0; i < plan.dimensions.length; i++) {
      int from = batch.start(row, plan.dimensions[i]);
      hits.tag(
          plan.dimensionNames[i],
          batch.bytes(),
          from,
          from + batch.length(row, plan.dimensions[i]));
    }
  }

  private boolean hasVisitor(Batch batch, int row) {
    for (int column : plan.visitor) {
      if (batch.length(row, column) > 0) {
        return true;
      }
    }
    return false;
  }

  private long visitor(Batch batch, int row) {
    if (plan.visitor.length == 1) {
      int column = plan.visitor[0];
      return ValueHash.of(batch.bytes(), batch.start(row, column), batch.length(row, column));
    }
    key.clear();
    for (int column : plan.visitor) {
      key.add(batch.bytes(), batch.start(row, column), batch.length(row, column));
    }
    return key.hash();
  }
}
