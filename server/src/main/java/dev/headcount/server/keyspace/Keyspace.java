package dev.headcount.server.keyspace;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All the databases. One thread uses them. */
public final class Keyspace {
  public static final int DATABASES = 16;

  private final Database[] databases = new Database[DATABASES];
  private final @Nullable Operation[] operations = new Operation[256];
  private final InstantSource clock;

  /** Null while records are replayed. */
  private @Nullable Journal journal;

  private boolean isWritable = true;
  private long memoryBytes;
  private long replayWork;

  /** 0 until the running command asks for the time. */
  private long now;

  /** An empty keyspace that can replay these operations, besides those on keys and strings. */
  public Keyspace(InstantSource clock, List<Operation> valueOperations) {
    this.clock = clock;
    for (int index = 0; index < DATABASES; index++) {
      databases[index] = new Database(this, index);
    }
    var all = new ArrayList<>(Database.OPERATIONS);
    all.add(StringValue.TYPE.put());
    all.addAll(valueOperations);
    for (Operation operation : all) {
      if (operations[operation.code()] != null) {
        throw new IllegalArgumentException("two operations have the code " + operation.code());
      }
      operations[operation.code()] = operation;
    }
  }

  public Database database(int index) {
    return databases[index];
  }

  public List<Database> databases() {
    return List.of(databases);
  }

  /** The heap that all keys and values take. */
  public long memoryBytes() {
    return memoryBytes;
  }

  /** The sum of {@link Database#countWork} since the last snapshot began. */
  public long replayWork() {
    return replayWork;
  }

  /** Lets time move on. It stands still between calls, so no key expires within a command. */
  public void tick() {
    now = 0;
  }

  /** Milliseconds since 1970. */
  public long now() {
    if (now == 0) {
      now = clock.millis();
    }
    return now;
  }

  /** Frees some of the keys that have expired with nobody asking for them. */
  public void sweep() {
    tick();
    if (isWritable) {
      databases().forEach(Database::sweep);
    }
  }

  /** Starts a snapshot; the one before it must be closed. */
  public Snapshot snapshot() {
    replayWork = 0;
    return new Snapshot(databases());
  }

  /** Empties the keyspace, to be filled by {@link #replay} until {@link #logTo} is called. */
  public void beginReplay() {
    journal = null;
    replayWork = 0;
    databases().forEach(Database::clear);
  }

  /** Repeats a change that a journal took. */
  public void replay(int code, int database, byte[] name, byte[] arguments) {
    Operation operation = operations[code];
    if (operation == null) {
      throw new IllegalArgumentException("unknown kind of record " + code);
    }
    operation.replay().apply(databases[database], new Key(name), arguments);
  }

  /** Sends every later change to this journal. */
  public void logTo(Journal journal) {
    this.journal = journal;
  }

  /** While the journal can take nothing, expired keys are hidden instead of deleted. */
  public void setWritable(boolean isWritable) {
    this.isWritable = isWritable;
  }

  boolean isWritable() {
    return isWritable;
  }

  boolean isReplaying() {
    return journal == null;
  }

  void record(int code, int database, Key key, byte[] arguments, int length) {
    if (journal != null) {
      journal.record(code, database, key, arguments, length);
    }
  }

  void countWork(long bytes) {
    replayWork += bytes;
  }

  void count(long bytes) {
    memoryBytes += bytes;
  }
}
