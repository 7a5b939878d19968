package dev.headcount.cli.options;

import dev.headcount.cli.console.UsageException;
import dev.headcount.input.filter.Condition;
import dev.headcount.input.read.Input;
import dev.headcount.input.time.TimeException;
import dev.headcount.input.time.Times;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which rows count, and the zone that their times are in. */
public final class WhereOptions {
  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description =
          "Use only the rows that match, as in country=DE or 'ts>=2025-03'. Compare text with = or !=, a regular expression with ~ or !~, and a number or time with <, <=, > or >=. May be repeated.")
  private List<String> conditions = new ArrayList<>();

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description =
          "The time zone in which days begin, such as Europe/Berlin. It also applies to times that have no zone (default: UTC).")
  private @Nullable String zone;

  public boolean hasZone() {
    return zone != null;
  }

  public ZoneId zone() {
    try {
      return zone == null ? ZoneOffset.UTC : Times.zone(zone);
    } catch (TimeException e) {
      throw new UsageException(e);
    }
  }

  /** The input with its folders' columns, and only the rows that meet the conditions. */
  public Input apply(Input input) {
    return input.withFolders().where(conditions(zone()));
  }

  /** The conditions, whose times are in this zone unless they name one. */
  public List<Condition> conditions(ZoneId in) {
    try {
      return conditions.isEmpty() ? List.of() : Condition.parse(conditions, in);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--where: " + e.getMessage());
    }
  }
}
