package dev.headcount.cli.saved;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.analysis.rollups.Count;
import dev.headcount.analysis.rollups.KeyPattern;
import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.Text;
import dev.headcount.cli.console.UsageException;
import dev.headcount.cli.options.Secrets;
import dev.headcount.interop.SketchSystem;
import dev.headcount.remote.RedisUrl;
import dev.headcount.remote.RemoteSketches;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.sketch.SketchFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The server whose keys a result's groups are merged into. */
final class ServerTarget {
  /** So many are unpacked at a time. */
  private static final int BATCH_KEYS = 1024;

  @Option(
      names = "--to",
      paramLabel = "URL",
      description = {
        "Merge each group's sketch into a key on this server:",
        "redis[s]://[user:password@]host[:port][/db]"
      })
  private @Nullable String url;

  @Option(
      names = "--keys",
      paramLabel = "PATTERN",
      description = "The names of those keys, such as 'uv:{ts}:{country}'.")
  private @Nullable String pattern;

  @Option(
      names = "--ttl",
      paramLabel = "TIME",
      description =
          "Let those keys expire after this time, such as 12h or 400d. A later expiry is kept.")
  private @Nullable String ttl;

  @Option(
      names = "--to-password-file",
      paramLabel = "FILE",
      description =
          "Read the server's password from this file. You can also set HEADCOUNT_TO_PASSWORD.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--to-cacert",
      paramLabel = "FILE",
      description = "Trust the PEM certificates in this file instead of Java's own.")
  private @Nullable Path certificates;

  // Read once, since a password file may be a pipe.
  private @Nullable RedisUrl server;

  boolean isWanted() {
    return url != null;
  }

  /** Fails, before any long work, if groups with these keys could not be sent as asked. */
  void check(List<String> keys) throws IOException {
    if (url == null) {
      if (pattern != null || ttl != null || passwordFile != null || certificates != null) {
        throw new UsageException("--keys, --ttl, --to-password-file and --to-cacert need --to");
      }
      return;
    }
    names(keys);
    life();
    try {
      RedisUrl given = Secrets.server(url, passwordFile, "HEADCOUNT_TO_PASSWORD");
      server =
          certificates == null ? given : given.trusting(Files.readString(certificates, ISO_8859_1));
      RemoteSketches.connect(server).close();
    } catch (IllegalArgumentException e) {
      throw new UsageException(e);
    }
  }

  /** Sends the groups if that was asked for, and none unless the server can take all. */
  void send(List<String> keys, List<Count> groups, Terminal terminal) throws IOException {
    if (server == null) {
      return;
    }
    KeyPattern names = names(keys);
    names.checkDistinct(groups);
    for (Count group : groups) {
      if (!SketchFormat.HEADCOUNT.matches(group.sketch())) {
        throw new IOException(
            "a %s sketch cannot be sent to a server: it hashes values differently, so everyone in both would count twice; count the values again without --sketch, and send that"
                .formatted(SketchSystem.recognise(group.sketch()).get(0).title()));
      }
      int precision = DistinctSketch.fromBytes(group.sketch()).precision();
      if (precision < RedisFormat.PRECISION) {
        throw new IOException(
            "a server's key needs precision 14 or more, and the sketch for %s has %d; count again with --precision 14"
                .formatted(names.name(group.keys()), precision));
      }
    }
    try (var remote = RemoteSketches.connect(server)) {
      for (int from = 0; from < groups.size(); from += BATCH_KEYS) {
        Map<String, DistinctSketch> batch = new LinkedHashMap<>();
        for (Count group : groups.subList(from, Math.min(from + BATCH_KEYS, groups.size()))) {
          batch.put(names.name(group.keys()), DistinctSketch.fromBytes(group.sketch()));
        }
        remote.merge(batch, life());
      }
    }
    terminal.note("merged into " + Text.counted(groups.size(), "key") + " at " + server);
  }

  private KeyPattern names(List<String> keys) {
    if (pattern == null || pattern.isEmpty()) {
      throw new UsageException("--to needs --keys, such as --keys 'uv:{ts}'");
    }
    try {
      return new KeyPattern(pattern, keys);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--keys: " + e.getMessage());
    }
  }

  private @Nullable Duration life() {
    if (ttl == null) {
      return null;
    }
    if (!ttl.matches("[1-9]\\d{0,8}[smhd]?")) {
      throw new UsageException(
          "--ttl takes seconds or a time such as 30m, 12h or 400d, not '" + ttl + "'");
    }
    return Duration.parse(
        ttl.endsWith("d") ? "P" + ttl : "PT" + ttl + (ttl.matches("\\d+") ? "s" : ""));
  }
}
