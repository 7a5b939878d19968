package dev.headcount.visitors.store;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The tables of a store, and the marks that tell a store and its version; see docs/visitors.md. */
final class Schema {
  static final String NOT_A_STORE = "not a visitor store";

  private static final int VERSION = 1;

  /** "HCNT", in SQLite's header. */
  private static final int APPLICATION_ID = 0x48434e54;

  private static final List<String> TABLES =
      List.of(
          "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
          "CREATE TABLE dimensions (name TEXT PRIMARY KEY) WITHOUT ROWID",
          """
          CREATE TABLE totals (level INTEGER, cell INTEGER, writer INTEGER, hits INTEGER NOT NULL,
            people BLOB, bots BLOB, PRIMARY KEY (level, cell, writer))""",
          // Sketches stand apart, so that ranking a year of values reads few pages.
          """
          CREATE TABLE breakdowns (dimension TEXT, day INTEGER, value TEXT, writer INTEGER,
            hits INTEGER NOT NULL, slack INTEGER NOT NULL, most INTEGER NOT NULL,
            sketch INTEGER NOT NULL, PRIMARY KEY (dimension, day, value, writer)) WITHOUT ROWID""",
          "CREATE TABLE sketches (id INTEGER PRIMARY KEY, people BLOB, bots BLOB)",
          """
          CREATE TABLE files (id INTEGER PRIMARY KEY, head INTEGER NOT NULL,
            length INTEGER NOT NULL, checksum INTEGER NOT NULL, probes BLOB NOT NULL)""",
          "CREATE INDEX files_by_head ON files (head)");

  private Schema() {}

  /** Makes a store of an empty file, and returns whether it did. Any other file is left alone. */
  static boolean createIfEmpty(Sql sql, ZoneId zone) throws IOException {
    if (!isEmpty(sql)) {
      return false;
    }
    // Each page costs a system call in the log and another in the file, and most rows are sketches.
    sql.update("PRAGMA page_size = 16384");
    sql.first("PRAGMA journal_mode = WAL", row -> row.getString(1));
    return sql.writing(
        () -> {
          if (!isEmpty(sql)) {
            return false;
          }
          for (String table : TABLES) {
            sql.update(table);
          }
          sql.update("PRAGMA application_id = " + APPLICATION_ID);
          sql.update("PRAGMA user_version = " + VERSION);
          var settings = new Settings(sql);
          settings.put(Settings.ZONE, zone.getId());
          settings.put(Settings.ID, Long.toHexString(ThreadLocalRandom.current().nextLong()));
          return true;
        });
  }

  static void check(Sql sql) throws IOException {
    if (sql.number("PRAGMA application_id") != APPLICATION_ID) {
      throw new IOException(sql.file() + ": " + NOT_A_STORE);
    }
    long version = sql.number("PRAGMA user_version");
    if (version > VERSION) {
      throw new IOException(
          sql.file() + ": store version " + version + " is newer than this reader's, " + VERSION);
    }
  }

  private static boolean isEmpty(Sql sql) throws IOException {
    return sql.number("SELECT count(*) FROM sqlite_schema") == 0;
  }
}
