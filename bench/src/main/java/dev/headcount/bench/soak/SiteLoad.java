package dev.headcount.bench.soak;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** Posted events, a fifth of them for pages never seen before, and the dashboard's reads. */
final class SiteLoad {
  private static final int EVENTS = 100;

  private static final List<String> READS =
      List.of(
          "/api/rolling",
          "/api/visitors?by=hour",
          "/api/top?dimension=page",
          "/api/returning",
          "/api/sketch",
          "/metrics",
          "/");

  private final SplittableRandom random = new SplittableRandom(2);
  private final HttpClient client = HttpClient.newHttpClient();
  private final URI site;

  SiteLoad(int port) {
    site = URI.create("http://127.0.0.1:" + port);
  }

  /** Posts one batch, makes one read, fails on any error, and returns the events posted. */
  int round() throws IOException, InterruptedException {
    var body = new StringBuilder();
    for (int event = 0; event < EVENTS; event++) {
      long page = event % 5 == 0 ? random.nextLong() : random.nextInt(20);
      body.append("{\"visitor\":").append(random.nextInt(1_000_000));
      body.append(",\"page\":\"/").append(page).append("\",\"channel\":\"search\"}\n");
    }
    send(request("/api/events").POST(BodyPublishers.ofString(body.toString())));
    send(request(READS.get(random.nextInt(READS.size()))));
    return EVENTS;
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(site.resolve(path)).timeout(Duration.ofMinutes(1));
  }

  private void send(HttpRequest.Builder request) throws IOException, InterruptedException {
    var response = client.send(request.build(), BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(response + ": " + response.body());
    }
  }
}
