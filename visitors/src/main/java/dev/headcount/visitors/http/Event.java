package dev.headcount.visitors.http;

import dev.headcount.visitors.store.Hits;
import java.util.Map;

/** A posted hit: its time, its visitor's hash, and its value for each dimension that it has. */
record Event(long epochSecond, long visitor, boolean isBot, Map<String, String> values) {
  void addTo(Hits hits) {
    hits.add(epochSecond, visitor, isBot);
    values.forEach(hits::tag);
  }
}
