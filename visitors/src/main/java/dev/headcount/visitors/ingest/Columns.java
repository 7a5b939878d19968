package dev.headcount.visitors.ingest;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which columns make a visit, as the user named them.
 *
 * @param time null for {@code time}
 * @param visitor together these tell visitors apart; none for {@code visitor} in an event file, and
 *     in a log for what the store has used so far, or else {@code ip}
 * @param dimensions the column of each dimension; a log has pages and channels besides
 */
public record Columns(@Nullable String time, List<String> visitor, Map<String, String> dimensions) {
  public static final Columns DEFAULT = new Columns(null, List.of(), Map.of());
}
