package dev.headcount.cli.visitors;

import dev.headcount.cli.console.Progress;
import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.Text;
import dev.headcount.cli.options.InputOptions;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Selection;
import dev.headcount.input.Source;
import dev.headcount.input.read.Input;
import dev.headcount.visitors.Columns;
import dev.headcount.visitors.client.Agent;
import dev.headcount.visitors.client.Countries;
import dev.headcount.visitors.ingest.Ingest;
import dev.headcount.visitors.ingest.Outcome;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    description =
        "Add access logs or event files to a store. Lines that were read before are" + " skipped.",
    footer = {
      "  headcount visitors ingest /var/log/nginx/access.log* --store site.db",
      "  headcount visitors ingest events.csv --store app.db --time ts --visitor user_id \\",
      "      --dimension country"
    })
final class VisitorsIngestCommand implements VisitorsAction {
  @Parameters(
      paramLabel = "FILE",
      description = "Files or folders. Without any, or with -, it reads stdin.")
  private List<String> files = List.of();

  @Option(
      names = "--store",
      paramLabel = "PATH",
      required = true,
      description = "The file that keeps the counts. It is created if it is missing.")
  private Path file = Path.of("");

  @Mixin private VisitOptions visits;
  @Mixin private InputOptions input;

  @Override
  public void perform(Terminal terminal) throws IOException, InterruptedException {
    Agent.prepare();
    InputSettings settings = input.settings();
    Columns columns = visits.columns();
    Countries countries = visits.countries();
    List<Source> sources = withoutStore(input.sources(files, terminal));
    long size = new Input(sources, settings, Selection.all()).size();
    visits.withStore(
        file,
        terminal,
        store -> {
          Outcome outcome =
              read(new Ingest(store, settings, columns, countries), sources, size, terminal);
          if (countries != null && !outcome.hasLog()) {
            terminal.note(
                "--geoip applies only to access logs; if these events have a country column, give"
                    + " --dimension country");
          }
          visits.retention(store).apply();
          if (store.isNew() && !visits.namesSites() && outcome.hasLog()) {
            terminal.note(describe(store.sites()));
          }
          terminal.println(newHits(outcome.hits()));
        });
  }

  private static Outcome read(Ingest ingest, List<Source> sources, long size, Terminal terminal)
      throws IOException {
    List<String> notes = new ArrayList<>();
    try (Progress progress = Progress.ofBytes(terminal, "reading", size)) {
      return ingest.add(sources, progress, notes::add);
    } finally {
      terminal.notes(notes);
    }
  }

  /** The store may lie among the logs, under any name. */
  private List<Source> withoutStore(List<Source> sources) throws IOException {
    List<Source> kept = new ArrayList<>();
    for (Source source : sources) {
      Path path = source.file().orElse(null);
      if (path == null || !VisitorStore.isPartOf(file, path)) {
        kept.add(source);
      }
    }
    return kept;
  }

  /** A last row that was replaced by nothing can make the gain negative. */
  static String newHits(long gain) {
    return Text.counted(Math.max(0, gain), "new hit");
  }

  private static String describe(List<String> sites) {
    return sites.isEmpty()
        ? "cannot tell your site's host name; give --site HOST to keep links within the"
            + " site out of the channels"
        : "your site seems to be "
            + String.join(", ", sites)
            + ", so that is not listed as a channel; if this is wrong, give --site HOST";
  }
}
