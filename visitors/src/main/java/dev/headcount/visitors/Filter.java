package dev.headcount.visitors;

import java.util.List;

/** Keeps the visitors who had any of these values of one dimension, such as two channels. */
public record Filter(String dimension, List<String> values) {
  public static final int MAX_VALUES = 100;

  public Filter {
    values = values.stream().distinct().toList();
    if (values.isEmpty() || values.size() > MAX_VALUES) {
      throw new InvalidRequestException("a filter takes from 1 to " + MAX_VALUES + " values");
    }
  }
}
