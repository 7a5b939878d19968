package dev.headcount.cli.files;

import dev.headcount.analysis.Dedupe;
import dev.headcount.analysis.DedupeState;
import dev.headcount.analysis.SeenValues;
import dev.headcount.cli.console.Action;
import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.Text;
import dev.headcount.cli.console.UsageException;
import dev.headcount.cli.options.InputOptions;
import dev.headcount.cli.options.Share;
import dev.headcount.input.Column;
import dev.headcount.input.Selection;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dedupe",
    description = "Print the rows in their order, leaving out duplicates.",
    footer = {
      "  headcount dedupe urls.txt",
      "  headcount dedupe --column email people.csv > unique.csv",
      "  tail -f found.txt | headcount dedupe --state seen.state",
      "  headcount dedupe --error 0.001 huge.txt.gz"
    })
public final class DedupeCommand implements Action {
  private static final long DEFAULT_CAPACITY = 4_000_000;

  @Parameters(
      paramLabel = "FILE",
      description = "The files or folders to read. With none, or with -, stdin is read.")
  private List<String> files = new ArrayList<>();

  @Mixin private ColumnOptions value;

  @Option(
      names = "--error",
      paramLabel = "E",
      converter = Share.class,
      description =
          "Save memory by using a Bloom filter, which may wrongly drop this share of the unique rows, such as 0.001.")
  private @Nullable Double error;

  @Option(
      names = "--capacity",
      paramLabel = "N",
      description =
          "How many unique rows the Bloom filter holds before it must grow (default 4000000).")
  private @Nullable Long capacity;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Remember the values in this file, so that later runs leave them out too.")
  private @Nullable Path stateFile;

  @Option(
      names = "--renamed",
      description =
          "Accept a state that was made for the same columns under other names or numbers.")
  private boolean isRenamed;

  @Mixin private InputOptions input;

  private final List<String> stateNotes = new ArrayList<>();

  @Override
  public void run(Terminal terminal) throws IOException {
    if (isRenamed && stateFile == null) {
      throw new UsageException("--renamed needs --state");
    }
    SeenValues blank = blank();
    // Unless the rows go to a file, a bar might be drawn among them.
    var quiet =
        new Terminal(
            terminal.in(), terminal.out(), terminal.err(), terminal.isWatched() && isStdoutAFile());
    Dedupe.Result result =
        input.read(
            files,
            new Selection(value.columns()),
            quiet,
            in -> {
              try (DedupeState state = openState(blank)) {
                return Dedupe.run(in, state, terminal.out());
              }
            });
    terminal.notes(stateNotes);
    terminal.notes(result.notes());
    report(result, terminal);
  }

  private SeenValues blank() {
    if (error == null) {
      if (capacity != null) {
        throw new UsageException("--capacity needs --error");
      }
      return SeenValues.exactly();
    }
    try {
      return SeenValues.withError(error, capacity == null ? DEFAULT_CAPACITY : capacity);
    } catch (IllegalArgumentException e) {
      throw new UsageException(e);
    }
  }

  private DedupeState openState(SeenValues blank) throws IOException {
    if (stateFile == null) {
      return DedupeState.inMemory(blank);
    }
    return DedupeState.open(
        stateFile, blank, value.columns(), this::checkColumns, DedupeCommand::syncStdout);
  }

  private void checkColumns(List<Column> madeWith) throws IOException {
    String given = describe(value.columns());
    if (madeWith.isEmpty()) {
      stateNotes.add(stateFile + " did not name its columns, and is now kept for " + given);
    } else if (!isRenamed || madeWith.size() != value.columns().size()) {
      throw new IOException(
          stateFile
              + ": it was made with "
              + describe(madeWith)
              + ", not "
              + given
              + "; use another state, or --renamed if only the names have changed");
    }
  }

  private static String describe(List<Column> columns) {
    List<String> options = new ArrayList<>();
    for (Column column : columns) {
      if (column instanceof Column.Named named) {
        options.add("--column " + named.name());
      } else if (column instanceof Column.Field field) {
        options.add("--field " + field.number());
      }
    }
    return options.isEmpty() ? "whole rows" : String.join(" ", options);
  }

  private void report(Dedupe.Result result, Terminal terminal) throws IOException {
    terminal.note(
        Text.counted(result.rows(), "row")
            + ": "
            + Text.grouped(result.unique())
            + " unique, "
            + Text.grouped(result.duplicates())
            + " duplicate"
            + (result.skipped() == 0 ? "" : ", " + Text.grouped(result.skipped()) + " skipped"));
    if (error != null) {
      terminal.note(
          "the Bloom filter may have dropped up to about "
              + Text.grouped(result.mayHaveDropped())
              + " unique rows as duplicates");
    }
  }

  private static void syncStdout() throws IOException {
    if (isStdoutAFile()) {
      FileDescriptor.out.sync();
    }
  }

  private static boolean isStdoutAFile() {
    return Files.isRegularFile(Path.of("/dev/stdout"));
  }
}
