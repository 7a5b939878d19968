package dev.headcount.visitors.ingest;

import java.util.ArrayList;
import java.util.List;

/** What reading one file came to. */
public final class Outcome {
  private final String name;

  final List<String> readersNotes = new ArrayList<>();
  long hits;
  long withoutVisitor;
  long badTimes;
  String firstBadTime = "";
  boolean hasPublicClient;
  boolean isLog;
  boolean leftLastLine;

  Outcome(String name) {
    this.name = name;
  }

  /** The hits that the store did not have before. */
  public long hits() {
    return hits;
  }

  /** Whether it was an access log, and not a file of events. */
  public boolean isLog() {
    return isLog;
  }

  /** Lines to tell the user. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>(readersNotes);
    if (withoutVisitor > 0) {
      notes.add(name + ": skipped " + rows(withoutVisitor) + " with no visitor");
    }
    if (badTimes > 0) {
      notes.add(name + ": skipped " + rows(badTimes) + ": " + firstBadTime);
    }
    if (leftLastLine) {
      notes.add(name + ": its last line has no line end, and is left until it has one");
    }
    if (hits > 0 && !hasPublicClient) {
      notes.add(
          name
              + ": every client has a private address. If those are a proxy's, log"
              + " X-Forwarded-For, or all its visitors count as one");
    }
    return notes;
  }

  private static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }
}
