package dev.headcount.visitors.keys;

import dev.headcount.remote.RedisUrl;
import dev.headcount.remote.RemoteSketches;
import dev.headcount.visitors.Visits;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Reads daily HyperLogLogs from a Redis-protocol server. It sends SCAN and GET alone, and merges
 * here, so a replica or a read-only login will do.
 *
 * <p>Every answer reads the keys that it needs. To notice new keys, and changes to those of past
 * days, a {@link KeyScan} goes over all of them. That walks the whole keyspace, so it happens only
 * while someone is asking, beside the requests, and the more rarely the longer it takes.
 */
public final class DailyKeys implements Visits.Source {
  private static final Duration SHORTEST_REST = Duration.ofSeconds(2);
  private static final Duration LONGEST_REST = Duration.ofMinutes(5);

  /** Scans keep the server busy for at most a fiftieth of the time. */
  private static final int REST_FOR_WORK = 50;

  /** A request waits this long for a scan that it has started, so a quick one is in its answer. */
  private static final long PATIENCE_MILLIS = 250;

  private final RedisUrl url;
  private final KeyPattern pattern;
  private final ZoneId zone;
  private final Clock clock;
  private @Nullable KeyScan latest;
  private Instant nextScan = Instant.MIN;

  /** Reads keys whose dates are those of this zone. */
  public DailyKeys(RedisUrl url, KeyPattern pattern, ZoneId zone, Clock clock) {
    this.url = url;
    this.pattern = pattern;
    this.zone = zone;
    this.clock = clock;
  }

  @Override
  public <T> T read(Visits.Question<T> question) throws IOException {
    try (RemoteSketches server = RemoteSketches.connect(url)) {
      LocalDate today = LocalDate.ofInstant(clock.instant(), zone);
      return question.answer(new KeyView(server, pattern, latest(server), zone, today));
    }
  }

  private synchronized KeyScan latest(RemoteSketches server) throws IOException {
    if (latest != null && clock.instant().isAfter(nextScan)) {
      nextScan = clock.instant().plus(LONGEST_REST);
      var scanner = new Thread(this::scanInBackground, "key scan");
      scanner.setDaemon(true);
      scanner.start();
      awaitScan();
    }
    return latest == null ? scan(server) : latest;
  }

  @SuppressWarnings("WaitNotInLoop") // Waking early only means answering from the scan before.
  private synchronized void awaitScan() {
    try {
      wait(PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void scanInBackground() {
    try (RemoteSketches server = RemoteSketches.connect(url)) {
      scan(server);
    } catch (IOException e) {
      // The next request scans by itself, and so reports the failure if it lasts.
      publish(null, Duration.ZERO);
    }
  }

  private KeyScan scan(RemoteSketches server) throws IOException {
    long start = System.nanoTime();
    KeyScan scan = KeyScan.of(server, pattern);
    publish(scan, Duration.ofNanos(System.nanoTime() - start).multipliedBy(REST_FOR_WORK));
    return scan;
  }

  private synchronized void publish(@Nullable KeyScan scan, Duration rest) {
    latest = scan;
    long millis =
        Math.min(LONGEST_REST.toMillis(), Math.max(SHORTEST_REST.toMillis(), rest.toMillis()));
    nextScan = clock.instant().plusMillis(millis);
    notifyAll();
  }
}
