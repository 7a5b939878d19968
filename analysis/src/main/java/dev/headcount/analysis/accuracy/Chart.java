package dev.headcount.analysis.accuracy;

import dev.headcount.sketch.HyperLogLog;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * Curves of error and of bias against the true count, as an SVG picture with its own background.
 */
public final class Chart {
  private static final int WIDTH = 880;
  private static final int HEIGHT = 576;
  private static final int LEFT = 64;
  private static final int RIGHT = WIDTH - 190;
  private static final int LEGEND_TOP = 84;

  /** Okabe and Ito's colours, which colour-blind readers can tell apart, bar their yellow. */
  private static final List<String> COLOURS =
      List.of("#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9");

  private static final String STYLE =
      """
      svg { font: 13px sans-serif }
      .paper { fill: #fff } text { fill: #24292f } .grid { stroke: #d8dee4 }
      .title { font-size: 16px; font-weight: bold }
      .theory { stroke: #7d8590; stroke-dasharray: 2 4 }
      .simulated { fill: #7d8590; opacity: .1 }
      .curve { fill: none; stroke-width: 2; stroke-linejoin: round }
      @media (prefers-color-scheme: dark) {
        .paper { fill: #0d1117 } text { fill: #e6edf3 } .grid { stroke: #30363d }
      }
      """;

  private record Curve(String label, List<Point> points) {}

  /** One of the two plots: its name, its place on the page, its range and what it shows. */
  private record Panel(
      String name, int top, int height, double low, double high, ToDoubleFunction<Point> figure) {
    double y(double share) {
      // Far outside the panel is as good as infinitely far, and keeps coordinates short.
      return top + height * Math.max(-20, Math.min(20, (high - share) / (high - low)));
    }
  }

  private final String title;
  private final double standardError;
  private final List<Curve> curves = new ArrayList<>();

  /** A chart with a dotted line at a HyperLogLog's stated error, which also sets the scale. */
  public Chart(int precision, int trials) {
    title = String.format(Locale.ROOT, "Precision %d, %,d trials a point", precision, trials);
    standardError = HyperLogLog.standardError(precision);
  }

  /** Adds a curve through these points, given by rising count. */
  public Chart curve(String label, List<Point> points) {
    curves.add(new Curve(label, points));
    return this;
  }

  /** The picture, once there is a curve. */
  public String toSvg() {
    var svg = new Svg();
    svg.line(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d'>",
        WIDTH, HEIGHT);
    svg.line("<title>%s</title>\n<style>\n%s</style>", title, STYLE);
    svg.line("<rect class='paper' width='100%%' height='100%%' rx='8'/>");
    svg.line("<text class='title' x='%d' y='30'>%s</text>", LEFT, title);
    double step = roundStep(standardError / 3);
    double highest = step * Math.ceil(2 * standardError / step);
    var error = new Panel("Error (RMSE)", 68, 260, 0, highest, Point::rmse);
    drawPanel(svg, error, step);
    drawPanel(svg, new Panel("Bias", 392, 124, -2 * step, 2 * step, Point::bias), step);
    svg.rule("theory", LEFT, error.y(standardError), RIGHT, error.y(standardError));
    svg.text((LEFT + RIGHT) / 2.0, HEIGHT - 16, "middle", "True count");
    drawLegend(svg);
    svg.line("</svg>");
    return svg.out.toString();
  }

  private void drawPanel(Svg svg, Panel panel, double step) {
    svg.text(LEFT, panel.top() - 10, "start", panel.name());
    drawGrid(svg, panel, step);
    // A nested picture clips the curves that leave the panel; its margin spares those on the edge.
    svg.line(
        "<svg x='0' y='%d' width='%d' height='%d' viewBox='0 %1$d %2$d %3$d'>",
        panel.top() - 1, WIDTH, panel.height() + 2);
    for (int i = curves.size() - 1; i >= 0; i--) {
      var path = new StringBuilder();
      for (Point point : curves.get(i).points()) {
        double y = panel.y(panel.figure().applyAsDouble(point));
        path.append(String.format(Locale.ROOT, " %.1f,%.1f", x(point.count()), y));
      }
      svg.curve(colour(i), path.toString().strip());
    }
    svg.line("</svg>");
  }

  private void drawGrid(Svg svg, Panel panel, double step) {
    int bottom = panel.top() + panel.height();
    if (lastCount(false) < lastCount(true)) {
      double from = x(lastCount(false));
      svg.line(
          "<rect class='simulated' x='%.1f' y='%d' width='%.1f' height='%d'/>",
          from, panel.top(), RIGHT - from, panel.height());
      svg.text(RIGHT, panel.top() - 10, "end", "shaded: simulated");
    }
    for (long i = Math.round(panel.low() / step); i <= Math.round(panel.high() / step); i++) {
      double y = panel.y(i * step);
      svg.rule("grid", LEFT, y, RIGHT, y);
      svg.text(LEFT - 8, y + 4, "end", percent(i * step));
    }
    for (int power = 1; power <= decades() + 1; power++) {
      double x = LEFT + (RIGHT - LEFT) * (power - 1.0) / decades();
      svg.rule("grid", x, panel.top(), x, bottom);
      svg.text(x, bottom + 20, "middle", "10<tspan dy='-5' font-size='10'>" + power + "</tspan>");
    }
  }

  private void drawLegend(Svg svg) {
    int y = LEGEND_TOP;
    for (int i = 0; i < curves.size(); i++, y += 24) {
      svg.curve(colour(i), (RIGHT + 14) + "," + y + " " + (RIGHT + 36) + "," + y);
      svg.text(RIGHT + 44, y + 4, "start", escape(curves.get(i).label()));
    }
    svg.rule("theory", RIGHT + 14, y, RIGHT + 36, y);
    svg.text(RIGHT + 44, y + 4, "start", "stated: " + percent(standardError));
  }

  /** The axis starts at 10. */
  private double x(long count) {
    return LEFT + (RIGHT - LEFT) * Math.max(0, Math.log10((double) count) - 1) / decades();
  }

  private int decades() {
    return Math.max(1, (int) Math.ceil(Math.log10((double) lastCount(true))) - 1);
  }

  private long lastCount(boolean withSimulated) {
    return curves.stream()
        .flatMap(curve -> curve.points().stream())
        .filter(point -> withSimulated || !point.isSimulated())
        .mapToLong(Point::count)
        .max()
        .orElse(1);
  }

  private static String colour(int curve) {
    return COLOURS.get(curve % COLOURS.size());
  }

  /** The nearest of 1, 2 or 5 times a power of ten. */
  private static double roundStep(double step) {
    double power = Math.pow(10, Math.floor(Math.log10(step)));
    double digit = step / power;
    return power * (digit < 1.5 ? 1 : digit < 3.5 ? 2 : digit < 7.5 ? 5 : 10);
  }

  private static String percent(double share) {
    return new BigDecimal(100 * share, new MathContext(3)).stripTrailingZeros().toPlainString()
        + "%";
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }

  private static final class Svg {
    final StringBuilder out = new StringBuilder();

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is no dependency.
    void line(String format, Object... arguments) {
      out.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }

    void text(double x, double y, String anchor, String markup) {
      line("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, markup);
    }

    void rule(String type, double x1, double y1, double x2, double y2) {
      line("<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>", type, x1, y1, x2, y2);
    }

    void curve(String colour, String points) {
      line("<polyline class='curve' stroke='%s' points='%s'/>", colour, points);
    }
  }
}
