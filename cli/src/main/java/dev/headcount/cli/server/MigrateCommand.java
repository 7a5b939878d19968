package dev.headcount.cli.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.cli.console.Action;
import dev.headcount.cli.console.Progress;
import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.Text;
import dev.headcount.cli.console.UsageException;
import dev.headcount.cli.options.Secrets;
import dev.headcount.remote.Inventory;
import dev.headcount.remote.Migration;
import dev.headcount.remote.RedisUrl;
import dev.headcount.remote.Source;
import dev.headcount.server.Abilities;
import dev.headcount.server.keyspace.Glob;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "migrate",
    description =
        "Copy sketches, sets and strings from a Redis-protocol server or an RDB file to a server.",
    footer = {
      "  headcount migrate --from redis://localhost:6379 --to redis://localhost:6380",
      "  headcount migrate --from dump.rdb --to redis://localhost:6380",
      "  headcount migrate --from redis://localhost:6379 --dry-run",
      "  headcount migrate --from rediss://cache.example.com/2 --from-password-file secret.txt \\",
      "      --to redis://localhost/0"
    })
public final class MigrateCommand implements Action {
  @Option(
      names = "--from",
      paramLabel = "URL|FILE",
      required = true,
      description =
          "The source: an RDB file, or redis[s]://[user:password@]host[:port][/database]. By default, all databases are copied.")
  private String from = "";

  @Option(
      names = "--to",
      paramLabel = "URL",
      description = "The target server. By default, keys keep their database numbers.")
  private @Nullable String to;

  @Option(
      names = "--dry-run",
      description =
          "Copy nothing. Report which keys Headcount could hold, the memory they need, and any commands that it lacks.")
  private boolean isDryRun;

  @Option(
      names = "--match",
      paramLabel = "PATTERN",
      description = "Copy only the keys that match, such as 'visits:*'.")
  private @Nullable String pattern;

  @Option(
      names = "--list-skipped",
      description = "List every key that was not copied, instead of a summary.")
  private boolean listsKeys;

  @Option(
      names = "--from-password-file",
      paramLabel = "FILE",
      description = "Read the source's password from this file, or set $HEADCOUNT_FROM_PASSWORD.")
  private @Nullable Path fromPassword;

  @Option(
      names = "--to-password-file",
      paramLabel = "FILE",
      description = "Read the target's password from this file, or set $HEADCOUNT_TO_PASSWORD.")
  private @Nullable Path toPassword;

  @Option(
      names = "--from-cacert",
      paramLabel = "FILE",
      description = "Check the source's TLS certificate against the authorities in this PEM file.")
  private @Nullable Path fromCertificates;

  @Option(names = "--to-cacert", paramLabel = "FILE", description = "The same for the target.")
  private @Nullable Path toCertificates;

  @Override
  public void run(Terminal terminal) throws IOException {
    if (to == null && !isDryRun) {
      throw new UsageException("give the target with --to, or look first with --dry-run");
    }
    RedisUrl target =
        to == null ? null : server(to, toPassword, "HEADCOUNT_TO_PASSWORD", toCertificates);
    try (Source source = source();
        Migration migration = target == null ? null : connect(source, target)) {
      if (migration == null || isDryRun) {
        survey(source, terminal);
      } else {
        copy(source, migration, terminal);
      }
    }
  }

  /** What to tell someone who starts a server on the folder of a Redis, and expects its keys. */
  static Optional<String> adviceOnDump(Path folder, String url) {
    Path dump = folder.resolve("dump.rdb").toAbsolutePath();
    return Files.isRegularFile(dump)
        ? Optional.of(
            "the server does not read dump.rdb; to load its keys, run: headcount migrate --from '%s' --to %s"
                .formatted(dump.toString().replace("'", "'\\''"), url))
        : Optional.empty();
  }

  private void survey(Source source, Terminal terminal) throws IOException {
    Inventory inventory;
    try (Progress progress = progress(source, terminal)) {
      inventory = Inventory.of(source, Abilities::memoryBytes, progress);
    }
    new InventoryReport(inventory, terminal).print();
    noteExpired(source, terminal);
  }

  private void copy(Source source, Migration migration, Terminal terminal) throws IOException {
    var report = new MigrationReport(terminal, listsKeys);
    Migration.Result result;
    try (Progress progress = progress(source, terminal)) {
      result =
          migration.run(
              (database, key, outcome, reason) -> {
                progress.accept(1);
                report.done(database, key, outcome, reason);
              });
    }
    report.print();
    noteExpired(source, terminal);
    conclude(report, result, terminal);
  }

  private Progress progress(Source source, Terminal terminal) {
    boolean isKnown = pattern == null && source.expectedKeys() > 0;
    return Progress.ofSteps(terminal, "keys", isKnown ? source.expectedKeys() : Progress.UNKNOWN);
  }

  private static void noteExpired(Source source, Terminal terminal) throws IOException {
    if (source.expiredKeys() > 0) {
      terminal.note(Text.counted(source.expiredKeys(), "key") + " in the file had expired.");
    }
  }

  private void conclude(MigrationReport report, Migration.Result result, Terminal terminal)
      throws IOException {
    if (result.lostTtls() > 0) {
      terminal.note(
          Text.counted(result.lostTtls(), "key")
              + " lost a TTL by merging with one that had none.");
    }
    if (result.isSourceCutOff()) {
      terminal.note(
          "The source is a replica that is cut off from its primary, so it may be out of date.");
    }
    if (result.evictions() > 0) {
      throw new IOException(
          "the target evicted "
              + Text.counted(result.evictions(), "key")
              + " during the run, and may have lost copied ones; give it more memory, and migrate again");
    }
    if (report.missing() > 0) {
      throw new IOException(
          Text.counted(report.missing(), "key")
              + " did not arrive"
              + (listsKeys
                  ? ""
                  : "; add --list-skipped to see them all, or --match to leave them out"));
    }
    if (!report.isEmpty()) {
      terminal.note("Every key arrived, and every sketch's count was checked in the target.");
    } else if (pattern == null) {
      terminal.note("The source is empty.");
    } else {
      terminal.note("No key in the source matches " + pattern);
    }
  }

  private Source source() throws IOException {
    String selection = pattern == null ? "*" : pattern;
    // Other text without a scheme is more likely an address, and is told how to write one.
    if (!from.contains("://") && (from.endsWith(".rdb") || new File(from).exists())) {
      return Source.file(Path.of(from), new Glob(selection.getBytes(UTF_8))::matches);
    }
    return Source.server(
        server(from, fromPassword, "HEADCOUNT_FROM_PASSWORD", fromCertificates), selection);
  }

  private static Migration connect(Source source, RedisUrl target) throws IOException {
    try {
      return Migration.of(source, target);
    } catch (IllegalArgumentException e) {
      throw new UsageException(e);
    }
  }

  private static RedisUrl server(
      String text, @Nullable Path passwordFile, String variable, @Nullable Path certificates)
      throws IOException {
    try {
      RedisUrl url = Secrets.server(text, passwordFile, variable);
      return certificates == null ? url : url.trusting(Files.readString(certificates, ISO_8859_1));
    } catch (IllegalArgumentException e) {
      throw new UsageException(e);
    }
  }
}
