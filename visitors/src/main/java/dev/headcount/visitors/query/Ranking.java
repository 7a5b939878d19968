package dev.headcount.visitors.query;

import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.Measure;
import java.util.List;
import java.util.Set;

/**
 * Some of a dimension's values, the most visited first.
 *
 * @param choice as asked, except that visitors stand in for people where those are not known
 * @param total how many values match, listed or not
 */
public record Ranking(Scope scope, Choice choice, long total, List<Entry> values) {
  private static final int MAX_LIMIT = 10_000;

  /** The limit of an export, which lists every value. */
  public static final int NO_LIMIT = Integer.MAX_VALUE;

  /**
   * Which values to list.
   *
   * @param search what a value must contain, in any letter case
   * @param also values that match the search whatever they contain
   */
  public record Choice(
      String dimension, Measure measure, String search, Set<String> also, int offset, int limit) {
    public Choice {
      if (limit < 1 || (limit > MAX_LIMIT && limit != NO_LIMIT)) {
        throw new InvalidRequestException("the limit must be from 1 to " + MAX_LIMIT);
      }
      if (offset < 0) {
        throw new InvalidRequestException("the offset cannot be negative");
      }
    }

    public Choice(String dimension, Measure measure, String search, int offset, int limit) {
      this(dimension, measure, search, Set.of(), offset, limit);
    }

    Choice by(Measure other) {
      return new Choice(dimension, other, search, also, offset, limit);
    }
  }

  /** One value and its figures. */
  public record Entry(String name, Count count) {}
}
