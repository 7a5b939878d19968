package dev.headcount.visitors.store;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** What a store remembers about itself. */
record Settings(Sql sql) {
  static final String ID = "id";
  static final String ZONE = "zone";

  /** What told one visitor from another in the logs read so far. */
  static final String IDENTITY = "identity";

  private static final String SITES = "sites";

  /** A host is the site's own if it asked for this share of the site's styles and scripts. */
  private static final double OWN_SHARE = 0.1;

  Optional<String> get(String name) throws IOException {
    return sql.first("SELECT value FROM settings WHERE name = ?", row -> row.getString(1), name);
  }

  String require(String name) throws IOException {
    return get(name).orElseThrow(() -> new IOException(sql.file() + ": the store is damaged"));
  }

  void put(String name, String value) throws IOException {
    sql.update("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value);
  }

  /** Refuses a second identity, which would count each person once for each. */
  void requireIdentity(String identity) throws IOException {
    String former = get(IDENTITY).orElse(identity);
    if (!former.equals(identity)) {
      throw new IOException(
          sql.file() + ": its visitors are told apart by " + former + ", not by " + identity);
    }
    put(IDENTITY, identity);
  }

  List<String> namedSites() throws IOException {
    return get(SITES).map(sites -> List.of(sites.split(" "))).orElse(List.of());
  }

  void nameSites(List<String> hosts) throws IOException {
    if (!hosts.isEmpty()) {
      put(SITES, String.join(" ", new TreeSet<>(hosts)));
    }
  }

  /**
   * The site's own hosts: as named, or else as its logs suggest. Deciding this on reading keeps the
   * stored channels free of the order of ingest, and lets a wrong guess be corrected later.
   */
  List<String> sites() throws IOException {
    List<String> named = namedSites();
    if (!named.isEmpty()) {
      return named;
    }
    return sql.list(
        """
        SELECT value FROM breakdowns WHERE dimension = ?1 AND value != ?2 GROUP BY value
        HAVING sum(hits) >= ?3 * (SELECT sum(hits) FROM breakdowns WHERE dimension = ?1)""",
        row -> row.getString(1),
        Dimensions.ASSET_REFERRER,
        Dimensions.OTHER,
        OWN_SHARE);
  }
}
