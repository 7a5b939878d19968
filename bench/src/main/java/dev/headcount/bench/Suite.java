package dev.headcount.bench;

import java.util.List;

/** The benchmarks of one area, in parts that can be run alone. */
public record Suite(String name, List<Part> parts) {
  public Suite(String name, Part... parts) {
    this(name, List.of(parts));
  }

  /** A few rows of a report. */
  public record Part(String name, Body body) {}

  /** Measures Headcount and its peers. */
  public interface Body {
    void run(Report report) throws Exception;
  }
}
