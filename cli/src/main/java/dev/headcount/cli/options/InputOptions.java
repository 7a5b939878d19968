package dev.headcount.cli.options;

import dev.headcount.cli.console.Progress;
import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.UsageException;
import dev.headcount.input.Client;
import dev.headcount.input.Format;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Quoting;
import dev.headcount.input.Selection;
import dev.headcount.input.Source;
import dev.headcount.input.Sources;
import dev.headcount.input.log.KnownFormats;
import dev.headcount.input.read.Input;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How files are read, for every command that reads them. */
public final class InputOptions {
  /** Work on an input, which gives a result. */
  public interface Reading<R> {
    R apply(Input input) throws IOException;
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "Read the input as lines, csv, tsv, jsonl, log or parquet (default: detected).")
  private @Nullable Format format;

  @Option(
      names = "--log-format",
      paramLabel = "STRING",
      description =
          "The access log's format, as a name or as an nginx or Apache format string (default: detected).")
  private @Nullable String logFormat;

  @Option(
      names = "--client",
      paramLabel = "WHO",
      description =
          "Which address in a log is the client's: peer for the one that connected, or forwarded for the one in X-Forwarded-For (default: detected).")
  private @Nullable Client client;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "The character between a CSV's fields, or the word tab (default: detected).")
  private @Nullable String delimiter;

  @Option(
      names = "--quoting",
      paramLabel = "STYLE",
      description =
          "How a CSV writes a quote inside quotes: doubled (\"\") or backslash (\\\"). Give none if it quotes nothing (default: detected).")
  private @Nullable Quoting quoting;

  @Option(
      names = "--header",
      description =
          "Take the first row as the header and all others as data, whatever they look like.")
  private boolean hasHeader;

  @Option(
      names = "--no-header",
      description = "Take the first row as data. The columns are then named 1, 2, 3 and so on.")
  private boolean hasNoHeader;

  @Option(
      names = "--null",
      paramLabel = "TOKEN",
      description = "Treat this text, such as NULL or NA, as a missing value. May be repeated.")
  private List<String> nullTokens = new ArrayList<>();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The text's encoding if it is not UTF-8, such as windows-1252.")
  private @Nullable String encoding;

  @Option(
      names = "--skip-bad",
      description = "Skip malformed records instead of stopping, and report how many there were.")
  private boolean skipsBad;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads to use (default: one for each core).")
  private @Nullable Integer threads;

  public InputSettings settings() {
    if (logFormat != null && format != null && format != Format.LOG) {
      throw new UsageException(
          "--log-format is only for logs; leave out --format, or give --format log");
    }
    if (hasHeader && hasNoHeader) {
      throw new UsageException("give --header or --no-header, not both");
    }
    try {
      if (logFormat != null) {
        // A mistake in it is a usage error, whether or not there is a line to read.
        KnownFormats.check(logFormat);
      }
      return new InputSettings(
          format,
          logFormat,
          delimiter == null ? null : character(delimiter),
          quoting,
          (hasHeader || hasNoHeader) ? hasHeader : null,
          nullTokens,
          encoding == null ? null : charset(encoding),
          skipsBad,
          threads == null ? InputSettings.defaults().threads() : threads,
          client);
    } catch (IllegalArgumentException e) {
      throw new UsageException(e);
    }
  }

  /** The files, the folders' files and stdin. Says which files it leaves out. */
  public List<Source> sources(List<String> names, Terminal terminal) throws IOException {
    List<String> notes = new ArrayList<>();
    List<Source> sources = Sources.find(names, terminal.in(), notes::add);
    terminal.notes(notes);
    return sources;
  }

  /** Does work on these files under a progress bar. */
  public <R> R read(List<String> names, Selection selection, Terminal terminal, Reading<R> work)
      throws IOException {
    InputSettings settings = settings();
    var input = new Input(sources(names, terminal), settings, selection);
    try (Progress progress = Progress.ofBytes(terminal, "reading", input.size())) {
      return work.apply(input.withProgress(progress));
    }
  }

  private static Character character(String text) {
    if (text.equals("\\t") || text.equals("tab")) {
      return '\t';
    }
    if (text.length() != 1) {
      throw new UsageException(
          "--delimiter takes one character or the word tab, not '" + text + "'");
    }
    return text.charAt(0);
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new UsageException("no encoding is called '" + name + "'; try windows-1252 or UTF-16");
    }
  }
}
