package dev.headcount.server.command;

import dev.headcount.server.config.Setting;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Keyspace;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.replication.Replica;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the server remembers of one client. */
public final class Session {
  /** A subscriber or monitor with more unread bytes than this is dropped. */
  private static final int MAX_UNREAD_BYTES = 32 << 20;

  /** The same while clients' memory runs short, so that those who read keep theirs. */
  private static final int MAX_UNREAD_BYTES_WHEN_TIGHT = 1 << 20;

  final Engine engine;
  private final @Nullable Client client;
  final long id;
  final long openedAt;
  final Transaction transaction;

  String name = "";
  String libraryName = "";
  String libraryVersion = "";

  String lastCommand = "NULL";

  /** When that ran, to within a second. */
  long activeAt;

  /** The command of its last run, which it is likely to send in a pipeline again. */
  @Nullable Command repeats;

  private final Replies replies;
  private Database db;
  private boolean isAuthenticated;
  private boolean isSubscribed;
  private boolean isScript;
  private @Nullable Replica replica;

  /** While a reply is outstanding, what makes it come at once if that is possible. */
  private @Nullable Runnable giveUp;

  private boolean isClosing;

  /** With no client, it runs a primary's commands. */
  Session(Engine engine, @Nullable Client client, long id) {
    this.engine = engine;
    this.client = client;
    this.id = id;
    openedAt = engine.keyspace.now();
    activeAt = engine.statistics().roughMillis();
    replies = new Replies(engine.clientMemory, error -> engine.meter.countError(this, error));
    transaction = new Transaction(replies, engine.clientMemory);
    db = engine.keyspace.database(0);
    isAuthenticated = !engine.hasPassword();
  }

  /**
   * A session for the commands of a script that this client runs. It starts in this one's database,
   * and has RESP2 replies of its own, which must be released.
   */
  public Session forScript() {
    var script = new Session(engine, client, id);
    script.db = db;
    script.name = name;
    script.isAuthenticated = true;
    script.isScript = true;
    return script;
  }

  public Engine engine() {
    return engine;
  }

  public Replies replies() {
    return replies;
  }

  public boolean isAuthenticated() {
    return isAuthenticated;
  }

  /** Whether the next request may run now. */
  public boolean isReady() {
    return giveUp == null && !isClosing && !replies.hasOverflowed();
  }

  /** Whether the connection is to close once the replies so far are sent. */
  public boolean isClosing() {
    return isClosing;
  }

  public void failAndClose(String error) {
    engine.pause();
    replies.error(error);
    closeAfterReplies();
  }

  /** Ends a wait that could last for ever, since the client has stopped sending or has gone. */
  public void stopWaiting() {
    if (giveUp != null) {
      giveUp.run();
    }
  }

  /** Null unless the client has spoken as a replica. */
  public @Nullable Replica replica() {
    return replica;
  }

  Replica asReplica() {
    if (replica == null) {
      replica = engine.replication.replicaOn(client());
    }
    return replica;
  }

  public Client client() {
    return Objects.requireNonNull(client);
  }

  boolean isScript() {
    return isScript;
  }

  /** Where the commands come from, as host and port. */
  String address() {
    return client == null
        ? engine.config.text(Setting.REPLICAOF).replace(' ', ':')
        : client.address();
  }

  /**
   * Returns whether about this many bytes may follow that answer no request, and sees that they are
   * sent. A client that has fallen too far behind is dropped instead.
   */
  boolean prepareToPush(int bytes) {
    int limit = engine.clientMemory.isTight() ? MAX_UNREAD_BYTES_WHEN_TIGHT : MAX_UNREAD_BYTES;
    if (isClosing) {
      return false;
    }
    if (replies.size() > limit || replies.size() + bytes > MAX_UNREAD_BYTES) {
      closeAfterReplies();
      client().close();
      return false;
    }
    client().wake();
    return true;
  }

  /** In the words of {@code CLIENT KILL TYPE}. */
  public String type() {
    return replica != null && replica.isFed() ? "replica" : isSubscribed ? "pubsub" : "normal";
  }

  /** Frees what the session holds. */
  public void close() {
    isClosing = true;
    stopWaiting();
    if (replica != null) {
      replica.close();
    }
    transaction.reset();
    unsubscribe();
    replies.release();
    engine.sessions.remove(this);
  }

  void closeAfterReplies() {
    isClosing = true;
  }

  /** Holds back this client's next request, but no other client's, to reply when work is done. */
  <T> void replyWhenDone(CompletableFuture<T> work, Consumer<T> reply, Runnable giveUp) {
    this.giveUp = giveUp;
    var unused =
        work.whenComplete(
            (result, error) -> {
              this.giveUp = null;
              if (isClosing) {
                return;
              }
              if (error == null) {
                reply.accept(result);
              } else {
                replies.error((error instanceof ErrorReply ? "" : "ERR ") + error.getMessage());
              }
              client().wake();
            });
  }

  void setAuthenticated(boolean isAuthenticated) {
    this.isAuthenticated = isAuthenticated;
  }

  boolean isSubscribed() {
    return isSubscribed;
  }

  void setSubscribed(boolean isSubscribed) {
    this.isSubscribed = isSubscribed;
  }

  /** Ends all that it gets without asking. */
  void unsubscribe() {
    engine.monitors.remove(this);
    engine.channels.unsubscribe(this);
    isSubscribed = false;
  }

  public Database db() {
    return db;
  }

  void select(long index) {
    db = database(index);
  }

  public Database database(long index) {
    if (index < 0 || index >= Keyspace.DATABASES) {
      throw new ErrorReply("ERR DB index is out of range");
    }
    return engine.keyspace.database((int) index);
  }

  /** Milliseconds since 1970, the same throughout a command or transaction. */
  public long now() {
    return engine.keyspace.now();
  }

  /** The key's value, or null if it is missing. A value of another type is an error. */
  public <T extends Value> @Nullable T find(Key key, Class<T> type) {
    Value value = db.get(key);
    if (value != null && !type.isInstance(value)) {
      throw ErrorReply.wrongType();
    }
    return type.cast(value);
  }

  /** Refuses to go on if this many more bytes would pass the memory limit. */
  public void requireRoom(long bytes) {
    long limit = client == null ? engine.config.stretchedMemoryLimit() : engine.maxMemory();
    if (bytes > limit - engine.keyspace.memoryBytes()) {
      throw ErrorReply.outOfMemory();
    }
  }
}
