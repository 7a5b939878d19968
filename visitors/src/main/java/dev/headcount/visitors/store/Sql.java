package dev.headcount.visitors.store;

import dev.headcount.sketch.SketchFormatException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.sqlite.BusyHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** One connection to a store's file, for one thread at a time. Its errors name the file. */
final class Sql implements Closeable {
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(2);

  /** SQLite's own handler sleeps for up to 100 ms, and would miss the pauses of a merge. */
  private static final long RETRY_NANOS = 1_000_000;

  private final Path file;

  /** The file that is open: that one, or a temporary copy that stands for it. */
  private final Path opened;

  private boolean ownsCopy;
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  /** Makes a value of the current row. */
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Takes the current row, and says whether it wants the next. */
  interface Scanner {
    boolean accept(ResultSet row) throws SQLException, IOException;
  }

  /** The inside of a transaction. */
  interface Work<T> {
    T run() throws IOException;
  }

  /** Waits for a lock that another connection holds. */
  private static final class Waiter extends BusyHandler {
    private long since;

    @Override
    protected int callback(int earlierCalls) {
      since = earlierCalls == 0 ? System.nanoTime() : since;
      LockSupport.parkNanos(RETRY_NANOS);
      return System.nanoTime() - since < PATIENCE_NANOS ? 1 : 0;
    }
  }

  private Sql(Path file, Path opened) throws IOException {
    this.file = file;
    this.opened = opened;
    var config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.setGetGeneratedKeys(false);
    try {
      connection = config.createConnection("jdbc:sqlite:" + opened.toUri().toASCIIString());
      BusyHandler.setHandler(connection, new Waiter());
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  static Sql open(Path file) throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new IOException(file + ": " + Schema.NOT_A_STORE + "; name a file, such as site.db");
    }
    return new Sql(file, file);
  }

  /** Pauses between two transactions for so long that a writer who is waiting gets its turn. */
  static void letOthersWrite() {
    LockSupport.parkNanos(4 * RETRY_NANOS);
  }

  /** A second connection to the same data. */
  Sql another() throws IOException {
    return new Sql(file, opened);
  }

  /** Closes this for a connection to a private copy, which is deleted when that one is closed. */
  Sql moveToCopy() throws IOException {
    var copy = new Sql(file, Files.createTempFile("headcount", ".db"));
    copy.ownsCopy = true;
    try {
      update("VACUUM INTO ?", copy.opened.toString());
      close();
      return copy;
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }

  /**
   * Keeps every other connection out until this one is closed. It fails at once, and returns false,
   * if another has the file open.
   */
  boolean takeSoleUse() {
    try {
      BusyHandler.clearHandler(connection);
      execute("PRAGMA locking_mode = EXCLUSIVE");
      return writing(() -> true);
    } catch (SQLException | IOException inUse) {
      return false;
    }
  }

  /**
   * Deletes a file of which this has the sole use, and returns false if the system forbids that.
   */
  boolean deleteFile() throws IOException {
    // This removes the log. Without one, SQLite also refuses any late write to the deleted file.
    execute("PRAGMA journal_mode = MEMORY");
    try {
      Files.delete(file);
      return true;
    } catch (IOException forbidden) {
      execute("PRAGMA journal_mode = WAL");
      return false;
    }
  }

  Path file() {
    return file;
  }

  /** Runs the work on one snapshot, which no writer disturbs. */
  <T> T reading(Work<T> work) throws IOException {
    return transaction("BEGIN", work);
  }

  /** Runs the work as the only writer, and keeps all of it or nothing. */
  <T> T writing(Work<T> work) throws IOException {
    return transaction("BEGIN IMMEDIATE", work);
  }

  void update(String statement, @Nullable Object... arguments) throws IOException {
    try {
      prepare(statement, arguments).executeUpdate();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs a statement that may give rows, which nobody needs. */
  void execute(String statement) throws IOException {
    try (Statement once = connection.createStatement()) {
      once.execute(statement);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  void scan(String query, Scanner scanner, Object... arguments) throws IOException {
    try (ResultSet rows = prepare(query, arguments).executeQuery()) {
      boolean wanted = true;
      while (wanted && rows.next()) {
        wanted = scanner.accept(rows);
      }
    } catch (SQLException e) {
      throw failure(e);
    } catch (SketchFormatException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    } catch (BufferUnderflowException e) {
      throw new IOException(file + ": the store is damaged", e);
    }
  }

  <T> List<T> list(String query, Reader<T> reader, Object... arguments) throws IOException {
    List<T> values = new ArrayList<>();
    scan(query, row -> values.add(reader.read(row)), arguments);
    return values;
  }

  <T> Optional<T> first(String query, Reader<T> reader, Object... arguments) throws IOException {
    return list(query, reader, arguments).stream().findFirst();
  }

  /** The first column of the first row, with 0 for no row and for NULL. */
  long number(String query, Object... arguments) throws IOException {
    return first(query, row -> row.getLong(1), arguments).orElse(0L);
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      if (ownsCopy) {
        Files.deleteIfExists(opened);
      }
    }
  }

  private <T> T transaction(String begin, Work<T> work) throws IOException {
    update(begin);
    try {
      T result = work.run();
      update("COMMIT");
      return result;
    } catch (IOException | RuntimeException | Error e) {
      try {
        update("ROLLBACK");
      } catch (IOException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  private PreparedStatement prepare(String text, @Nullable Object[] arguments) throws SQLException {
    PreparedStatement statement = statements.get(text);
    if (statement == null) {
      statement = connection.prepareStatement(text);
      statements.put(text, statement);
    }
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(i + 1, arguments[i]);
    }
    return statement;
  }

  private IOException failure(SQLException e) {
    // The driver finalises a statement that has failed, so none of them can be trusted again.
    statements.clear();
    String reason =
        switch (SQLiteErrorCode.getErrorCode(e.getErrorCode())) {
          case SQLITE_NOTADB -> Schema.NOT_A_STORE;
          case SQLITE_CORRUPT -> "the store is damaged";
          case SQLITE_FULL -> "the disk is full";
          case SQLITE_BUSY -> "another program has kept the store locked for too long";
          case SQLITE_READONLY, SQLITE_CANTOPEN ->
              "you need permission to write both the store and its folder";
          default -> e.getMessage();
        };
    return new IOException(file + ": " + reason, e);
  }
}
