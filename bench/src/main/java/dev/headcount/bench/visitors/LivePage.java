package dev.headcount.bench.visitors;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import dev.headcount.bench.Programs;
import dev.headcount.bench.Report;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Times posted events until Chromium shows them, on a server that has just started. */
final class LivePage {
  private static final int EVENTS = 10;

  private LivePage() {}

  static void run(Report report, Path store) throws IOException, InterruptedException {
    Process server =
        new ProcessBuilder(Programs.headcount("visitors", "serve", "--store", store, "--port", 0))
            .redirectError(Redirect.DISCARD)
            .start();
    try (Playwright playwright =
        Playwright.create(
            new Playwright.CreateOptions()
                .setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")))) {
      String announcement = Objects.requireNonNull(server.inputReader(UTF_8).readLine());
      String url = announcement.substring(announcement.indexOf("http"));
      var options =
          new BrowserType.LaunchOptions()
              .setExecutablePath(Programs.find("chromium"))
              .setArgs(
                  List.of("--disable-gpu", "--disable-quic", "--disable-background-networking"));
      Page page = playwright.chromium().launch(options).newPage();
      page.navigate(url);
      report.limit(
          "a posted event on the open page, worst of " + EVENTS, "s", worstSeconds(page, url), 2);
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  private static double worstSeconds(Page page, String url)
      throws IOException, InterruptedException {
    HttpClient client = HttpClient.newHttpClient();
    double worst = 0;
    for (int visitors = 1; visitors <= EVENTS; visitors++) {
      HttpRequest post =
          HttpRequest.newBuilder(URI.create(url + "api/events"))
              .POST(BodyPublishers.ofString("{\"visitor\":" + visitors + ",\"page\":\"/\"}"))
              .build();
      long start = System.nanoTime();
      client.send(post, BodyHandlers.discarding());
      page.waitForFunction(
          "n => document.querySelector('#last24Hours .count')?.textContent === String(n)",
          visitors);
      worst = Math.max(worst, (System.nanoTime() - start) / 1e9);
    }
    return worst;
  }
}
