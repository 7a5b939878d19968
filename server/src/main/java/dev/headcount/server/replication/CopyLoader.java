package dev.headcount.server.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.rdb.RdbEntry;
import dev.headcount.rdb.RdbReader;
import dev.headcount.rdb.RdbValue;
import dev.headcount.server.change.RdbValues;
import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.KeyChanges;
import dev.headcount.server.keyspace.Keyspace;
import dev.headcount.server.storage.SnapshotReader;
import dev.headcount.server.storage.SnapshotWriter;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Members;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * Reads a primary's full copy into a keyspace and a snapshot of its own, on the link's thread. The
 * server's keys and files are not touched.
 */
final class CopyLoader {
  private static final String MARKED = "$EOF:";

  private final Keyspace loaded;
  private final SnapshotWriter snapshot;
  private final KeyPatterns patterns;
  private final long memoryLimit;
  private int streamDatabase = History.NO_DATABASE;
  private boolean hasOtherDatabases;

  CopyLoader(Host host, SnapshotWriter snapshot) {
    this.snapshot = snapshot;
    loaded = host.keyspace().another();
    patterns = new KeyPatterns(host.config());
    memoryLimit = host.config().stretchedMemoryLimit();
  }

  /** Reads the copy, checks that it is whole, and brings its snapshot to the disk. */
  void load(Handshake primary) throws IOException {
    String start = Handshake.requireOk(primary.readLine());
    if (!start.startsWith("$")) {
      throw new IOException("it sent no copy");
    }
    BufferedInputStream in = primary.in();
    in.mark(1);
    int first = in.read();
    in.reset();
    if (SnapshotReader.startsWith(first)) {
      SnapshotReader.read(in, this::apply);
    } else {
      readRdb(in);
    }
    // A copy that came with its length ends where its content does.
    String mark = start.startsWith(MARKED) ? start.substring(MARKED.length()) : "";
    if (!new String(in.readNBytes(mark.length()), ISO_8859_1).equals(mark)) {
      throw new IOException("its copy does not end as announced");
    }
    snapshot.finish();
  }

  Keyspace loaded() {
    return loaded;
  }

  /** The database that the stream goes on in, if the copy has said. */
  int streamDatabase() {
    return streamDatabase;
  }

  boolean hasOtherDatabases() {
    return hasOtherDatabases;
  }

  void close() throws IOException {
    snapshot.close();
  }

  private void readRdb(InputStream in) throws IOException {
    try {
      var rdb = new RdbReader(in, name -> patterns.matches(new Key(name)), this::requireRoom);
      for (RdbEntry entry = rdb.next(); entry != null; entry = rdb.next()) {
        apply(entry.database(), entry.key(), RdbValues.put(entry.value()));
        if (entry.expiresAt() != RdbEntry.NEVER && !(entry.value() instanceof RdbValue.Foreign)) {
          apply(entry.database(), entry.key(), new KeyChanges.Expire(entry.expiresAt()));
        }
      }
      streamDatabase = Integer.parseInt(rdb.metadata().getOrDefault("repl-stream-db", "0"));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (Members.TooLargeException e) {
      throw new IOException("its copy has a key that is too large: " + e.getMessage(), e);
    }
  }

  private void apply(int database, byte[] name, Change change) throws IOException {
    var key = new Key(name);
    if (!patterns.matches(key)) {
      return;
    }
    if (database >= Keyspace.DATABASES) {
      hasOtherDatabases = true;
      return;
    }
    change.apply(loaded.database(database), key);
    if (loaded.memoryBytes() > memoryLimit) {
      throw new NoRoomException();
    }
    snapshot.write(database, name, change);
  }

  private void requireRoom(long bytes) {
    if (bytes > memoryLimit - loaded.memoryBytes()) {
      throw new UncheckedIOException(new NoRoomException());
    }
  }
}
