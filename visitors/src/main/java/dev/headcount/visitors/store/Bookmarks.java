package dev.headcount.visitors.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The table of what has been read. */
record Bookmarks(Sql sql) {
  List<Bookmark> withHead(long head) throws IOException {
    return sql.list(
        "SELECT id, length, checksum, probes FROM files WHERE head = ? ORDER BY id",
        row ->
            new Bookmark(
                row.getLong(1),
                head,
                row.getLong(2),
                row.getInt(3),
                ByteBuffer.wrap(row.getBytes(4))),
        head);
  }

  List<Long> heads() throws IOException {
    return sql.list("SELECT DISTINCT head FROM files", row -> row.getLong(1));
  }

  /** Adds a bookmark, or moves the one of its id forward. */
  void save(Bookmark mark) throws IOException {
    sql.update(
        """
        INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT
        DO UPDATE SET length = ?3, checksum = ?4, probes = ?5 WHERE length < ?3""",
        mark.id(),
        mark.head(),
        mark.length(),
        mark.checksum(),
        mark.probes().array());
  }

  void copyFrom(Bookmarks other) throws IOException {
    for (long head : other.heads()) {
      for (Bookmark mark : other.withHead(head)) {
        save(mark);
      }
    }
  }
}
