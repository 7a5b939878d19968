package dev.headcount.visitors.ingest;

import dev.headcount.input.Column;
import dev.headcount.input.Selection;
import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.store.Dimensions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The columns to read from a log or an event file, and the place of each in a batch. */
final class Plan {
  final boolean isLog;
  final int time;
  final int[] visitor;
  final String[] dimensionNames;
  final int[] dimensions;

  /** The visitor's columns in one spelling, such as {@code agent+ip}. */
  final String identity;

  private final List<Column> selected = new ArrayList<>();

  /** The stored identity is the one that earlier logs were read with. */
  Plan(Columns columns, boolean isLog, Optional<String> storedIdentity) {
    this.isLog = isLog;
    List<String> parts = columns.visitor().isEmpty() ? List.of("visitor") : columns.visitor();
    if (isLog) {
      selected.addAll(Requests.COLUMNS);
      parts =
          logParts(
              columns.visitor().isEmpty()
                  ? List.of(storedIdentity.orElse("ip"))
                  : columns.visitor());
      if (columns.dimensions().containsKey(Dimensions.PAGE)
          || columns.dimensions().containsKey(Dimensions.CHANNEL)) {
        throw new InvalidRequestException("a log has its page and channel without --dimension");
      }
    }
    identity = String.join("+", parts);
    time = select(Objects.requireNonNullElse(columns.time(), "time"));
    visitor = parts.stream().mapToInt(this::select).toArray();
    List<Map.Entry<String, String>> named = List.copyOf(columns.dimensions().entrySet());
    dimensionNames = named.stream().map(Map.Entry::getKey).toArray(String[]::new);
    dimensions = named.stream().mapToInt(dimension -> select(dimension.getValue())).toArray();
  }

  Selection selection() {
    return new Selection(selected);
  }

  private static List<String> logParts(List<String> names) {
    return names.stream()
        .flatMap(name -> Arrays.stream(name.toLowerCase(Locale.ROOT).split("[+,]")))
        .map(String::strip)
        .distinct()
        .sorted()
        .toList();
  }

  /** Adds a column that the file must have. One that is read anyway is not read twice. */
  private int select(String name) {
    int place = selected.indexOf(Column.optional(name));
    if (place >= 0) {
      selected.set(place, Column.named(name));
      return place;
    }
    selected.add(Column.named(name));
    return selected.size() - 1;
  }
}
