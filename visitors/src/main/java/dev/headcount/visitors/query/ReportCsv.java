package dev.headcount.visitors.query;

import dev.headcount.input.time.Step;
import dev.headcount.input.time.Times;
import dev.headcount.sketch.Estimate;
import dev.headcount.visitors.Audience;
import dev.headcount.visitors.query.Summary.Period;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A series or a ranking as a file for spreadsheets. A figure that is not known is left blank. */
public final class ReportCsv {
  /** Without it, Excel reads the file in the machine's legacy code page. */
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private static final String FIGURES =
      "people,people_lower,people_upper,visitors,visitors_lower,visitors_upper,without_bots,hits";

  /**
   * Where a spreadsheet may see a formula start. Many countries split cells at a semicolon, and
   * then ignore quotes that do not open the cell.
   */
  private static final Pattern FORMULA = Pattern.compile("(^|[;\t\r\n])(?=[\\s\"]*[-+=@])");

  private ReportCsv() {}

  /** A row for each period, with those of the period before beside it if they were asked for. */
  public static void write(Summary summary, Step step, Writer csv) throws IOException {
    ZoneId zone = summary.range().zone();
    // Spreadsheets read these as dates, which they do not do with an offset.
    var label = DateTimeFormatter.ofPattern(step == Step.HOUR ? "uuuu-MM-dd HH:mm" : "uuuu-MM-dd");
    String columns = "from,to,stored," + FIGURES;
    csv.append(BYTE_ORDER_MARK + step.label() + "," + columns);
    List<Period> before = summary.comparison() == null ? null : summary.comparison().series();
    csv.append(before == null ? "" : ("," + columns).replace(",", ",before_")).append("\r\n");
    for (int i = 0; i < summary.series().size(); i++) {
      Period period = summary.series().get(i);
      csv.append(label.format(period.start().atZone(zone))).append(cells(period, zone));
      if (before != null) {
        csv.append(
            i < before.size() ? cells(before.get(i), zone) : "," + columns.replaceAll("[^,]", ""));
      }
      csv.append("\r\n");
    }
  }

  public static void write(Ranking ranking, Writer csv) throws IOException {
    csv.append(BYTE_ORDER_MARK + text(ranking.choice().dimension()));
    csv.append("," + FIGURES + "\r\n");
    for (Ranking.Entry value : ranking.values()) {
      csv.append(text(value.name())).append(cells(value.count())).append("\r\n");
    }
  }

  private static String cells(Period period, ZoneId zone) {
    return String.join(
            ",",
            "",
            Times.format(period.covered().from(), zone),
            Times.format(period.covered().to(), zone),
            ReportJson.label(period.stored()))
        + cells(period.count());
  }

  private static String cells(Count count) {
    return cells(count.people())
        + cells(count.visitors())
        + (count.hits().isEmpty()
            ? ",,"
            : "," + count.withoutBots().value() + "," + count.hits().getAsLong());
  }

  private static String cells(@Nullable Estimate estimate) {
    return estimate == null
        ? ",,,"
        : ","
            + estimate.value()
            + ","
            + estimate.lower()
            + ","
            + (estimate.upper() == Audience.UNBOUNDED ? "" : estimate.upper());
  }

  private static String text(String raw) {
    return '"' + FORMULA.matcher(raw).replaceAll("$1'").replace("\"", "\"\"") + '"';
  }
}
