package dev.headcount.server.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.server.config.Config;
import dev.headcount.server.config.Setting;
import dev.headcount.server.keyspace.Glob;
import dev.headcount.server.value.Key;
import java.util.List;

/** The keys that a replica follows. */
public final class KeyPatterns {
  private final List<Glob> globs;

  public KeyPatterns(Config config) {
    globs =
        config
            .text(Setting.REPLICA_MATCH)
            .lines()
            .map(pattern -> new Glob(pattern.getBytes(ISO_8859_1)))
            .toList();
  }

  public boolean matchesAll() {
    return globs.isEmpty();
  }

  public boolean matches(Key key) {
    return matchesAll() || globs.stream().anyMatch(glob -> glob.matches(key.toBytes()));
  }
}
