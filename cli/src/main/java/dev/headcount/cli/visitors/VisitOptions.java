package dev.headcount.cli.visitors;

import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.UsageException;
import dev.headcount.visitors.Columns;
import dev.headcount.visitors.VisitTimes;
import dev.headcount.visitors.client.Countries;
import dev.headcount.visitors.ingest.RequestText;
import dev.headcount.visitors.store.VisitorStore;
import dev.headcount.visitors.upkeep.Upkeep.Retention;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What makes a visit and how it is kept, for the commands that write a visitor store. */
final class VisitOptions {
  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description =
          "The time zone in which days begin and end. It is fixed when the store is created"
              + " (default: this machine's).")
  private @Nullable String zone;

  @Option(
      names = "--time",
      paramLabel = "COLUMN",
      description =
          "The column with an event's time (default: the one used last, or the column named"
              + " time).")
  private @Nullable String time;

  @Option(
      names = "--visitor",
      paramLabel = "COLUMN",
      description =
          "The column that identifies a visitor, such as user_id, or ip+agent in a log; may"
              + " be repeated (default: the one used last, or ip in a log and visitor in other"
              + " files).")
  private List<String> visitor = new ArrayList<>();

  @Option(
      names = "--renamed",
      description =
          "Confirm that the --visitor columns hold the same ids as before, under new names.")
  private boolean isRenamed;

  @Option(
      names = "--dimension",
      paramLabel = "[NAME=]COLUMN",
      description =
          "Also count visitors by the values of this column, now and in later runs; may be"
              + " repeated. If a file lacks the column, give NAME= with no column.")
  private List<String> dimensions = new ArrayList<>();

  @Option(
      names = "--site",
      paramLabel = "HOST",
      split = ",",
      description =
          "Your site's host names. Links from them are not listed as channels (default:"
              + " guessed from the log).")
  private List<String> sites = new ArrayList<>();

  @Option(
      names = "--geoip",
      paramLabel = "FILE.mmdb",
      description = "Look up each client's country in this MaxMind or DB-IP database.")
  private @Nullable Path geoip;

  private @Nullable Integer retainedDays;

  @Option(
      names = "--retain-days",
      paramLabel = "N",
      description =
          "Keep today and the N days before it, and delete older visits (default: keep"
              + " everything).")
  void setRetainedDays(int days) {
    if (days < 1) {
      throw new IllegalArgumentException("--retain-days must be at least 1");
    }
    retainedDays = days;
  }

  @Nullable ZoneId zone() {
    return zone == null ? null : VisitTimes.zone(zone);
  }

  boolean namesSites() {
    return !sites.isEmpty();
  }

  Columns columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    for (String dimension : dimensions) {
      int equals = dimension.indexOf('=');
      String name = equals < 0 ? dimension : dimension.substring(0, equals);
      if (name.isEmpty()) {
        throw new UsageException("--dimension needs a name before the =, as in page=url");
      }
      columns.put(name, dimension.substring(equals + 1));
    }
    return new Columns(time, visitor, columns, isRenamed);
  }

  @Nullable Countries countries() throws IOException {
    return geoip == null ? null : Countries.open(geoip);
  }

  /** What a command does with its store. */
  interface Work {
    void on(VisitorStore store) throws IOException, InterruptedException;
  }

  /** Opens or creates the store for some work. A failure leaves no new, empty store behind. */
  void withStore(Path file, Terminal terminal, Work work) throws IOException, InterruptedException {
    try (VisitorStore store = VisitorStore.openOrCreate(file, zone())) {
      try {
        prepare(store, file, terminal);
        work.on(store);
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        if (store.abandon()) {
          terminal.note("removed " + file + " again, because nothing was stored");
        }
        throw e;
      }
    }
  }

  private void prepare(VisitorStore store, Path file, Terminal terminal) throws IOException {
    if (store.isNew()) {
      String choice =
          zone == null ? " (this machine's; to choose another, create a store with --zone)" : "";
      terminal.note("created " + file + " in the time zone " + store.zone() + choice);
    }
    String merged = store.unfinishedMerge().orElse(null);
    if (merged != null) {
      terminal.note("the merge of " + merged + " is unfinished; if it was stopped, run it again");
    }
    if (namesSites()) {
      store.write(
          transaction -> transaction.nameSites(sites.stream().map(RequestText::host).toList()));
    }
  }

  /** It deletes nothing unless that was asked for. */
  Retention retention(VisitorStore store) {
    return retainedDays == null
        ? () -> {}
        : Retention.ofDays(retainedDays, store, Clock.systemUTC());
  }
}
