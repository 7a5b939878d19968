package dev.headcount.bench.visitors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.bench.Inputs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** A made-up site's combined log: 30 days, 1,000 pages, 200 referrers, assets, errors and bots. */
final class SiteLog {
  private static final long START = Instant.parse("2025-03-01T00:00:00Z").getEpochSecond();
  private static final long SECONDS = 30 * 86_400;
  private static final int PAGES = 1000;
  private static final int REFERRERS = 200;

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss xx", Locale.ENGLISH)
          .withZone(ZoneOffset.UTC);

  private static final List<String> ASSETS =
      List.of("/static/site.css", "/static/app.js?v=31", "/images/logo.png", "/favicon.ico");

  private static final List<String> SYSTEMS =
      List.of(
          "Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7", "Linux; Android 14");

  private final SplittableRandom random = new SplittableRandom(1);

  private SiteLog() {}

  static Path of(int lines) throws IOException {
    return Inputs.file("site-" + lines + ".log", out -> new SiteLog().write(lines, out));
  }

  private void write(int lines, OutputStream out) throws IOException {
    for (int n = 0; n < lines; n++) {
      String time = TIME.format(Instant.ofEpochSecond(START + n * SECONDS / lines));
      out.write(line(random.nextInt(1 + random.nextInt(lines / 5)), time).getBytes(UTF_8));
    }
  }

  private String line(int visitor, String time) {
    boolean isAsset = random.nextInt(100) < 40;
    String campaign = random.nextInt(100) < 5 ? "?utm_source=mail" + random.nextInt(5) : "";
    String path = isAsset ? ASSETS.get(random.nextInt(ASSETS.size())) : page() + campaign;
    int status = random.nextInt(100) < 3 ? 404 : 200;
    String client =
        (11 + visitor % 97)
            + "."
            + visitor / 97 % 256
            + "."
            + visitor / 97 / 256
            + "."
            + visitor % 251;
    return client
        + " - - ["
        + time
        + "] \"GET "
        + path
        + " HTTP/1.1\" "
        + status
        + " "
        + random.nextInt(50_000)
        + " \""
        + referrer(isAsset)
        + "\" \""
        + agent(visitor)
        + "\"\n";
  }

  private String page() {
    return "/articles/" + popular(PAGES) + "-how-to-count";
  }

  private String referrer(boolean isAsset) {
    int kind = random.nextInt(3);
    if (isAsset || kind == 0) {
      return "https://www.example.com" + page();
    }
    return kind == 1 ? "-" : "https://site" + popular(REFERRERS) + ".example/links";
  }

  private static String agent(int visitor) {
    return visitor % 20 == 0
        ? "Mozilla/5.0 (compatible; Examplebot/2.1; +https://search.example/bot.html)"
        : "Mozilla/5.0 ("
            + SYSTEMS.get(visitor % 3)
            + ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/"
            + (110 + visitor % 23)
            + ".0.0.0 Safari/537.36";
  }

  /** From 1 to {@code count}, each about as often as the inverse of its number. */
  private int popular(int count) {
    return (int) Math.pow(count + 1, random.nextDouble());
  }
}
