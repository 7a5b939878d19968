package dev.headcount.server.command;

import dev.headcount.server.command.Command.Kind;
import dev.headcount.server.config.Config;
import dev.headcount.server.config.Heap;
import dev.headcount.server.config.Setting;
import dev.headcount.server.keyspace.Keyspace;
import dev.headcount.server.keyspace.Uncommitted;
import dev.headcount.server.protocol.ClientMemory;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Pipeline;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.replication.Follower;
import dev.headcount.server.replication.Replication;
import dev.headcount.server.statistics.Statistics;
import dev.headcount.server.storage.Storage;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the commands of all clients, one at a time, on one thread. */
public final class Engine {
  public static final int MAX_CLIENTS = 10_000;

  /** The version of Redis whose commands these are. Clients choose what to send by it. */
  public static final String REDIS_VERSION = "7.4.0";

  private static final String ASIDE =
      "(?s)script kill|(auth|hello|ping|select|command) .*|client (id|set.*|maint_notifications)";

  final Keyspace keyspace;
  final Uncommitted uncommitted;
  final Storage storage;
  final Config config;
  final Replication replication;
  final ClientMemory clientMemory;
  final Channels channels;
  final CommandTable commands;
  final Set<Session> sessions = new LinkedHashSet<>();
  final Runnable shutdown;
  final Monitors monitors;
  final Meter meter;

  private final Statistics statistics;
  private final Prefetcher prefetcher;
  private final byte @Nullable [] password;
  private final long startedAt;
  private long sessionsOpened;

  public Engine(
      List<Command> commands,
      Keyspace keyspace,
      Storage storage,
      Config config,
      Replication replication,
      Statistics statistics,
      byte @Nullable [] password,
      Runnable shutdown) {
    this.commands = new CommandTable(commands);
    prefetcher = new Prefetcher(this.commands);
    this.keyspace = keyspace;
    uncommitted = keyspace.uncommitted();
    this.storage = storage;
    this.config = config;
    this.replication = replication;
    this.statistics = statistics;
    this.password = password;
    this.shutdown = shutdown;
    clientMemory = new ClientMemory(Heap.clientBytes());
    channels = new Channels(clientMemory, replication);
    monitors = new Monitors(statistics.clock());
    meter = new Meter(statistics, keyspace.statistics(), monitors);
    startedAt = keyspace.now();
  }

  /** What runs a primary's commands while this server is its replica. */
  public Follower follower() {
    return new PrimaryCommands(this);
  }

  public Keyspace keyspace() {
    return keyspace;
  }

  public Config config() {
    return config;
  }

  public Storage storage() {
    return storage;
  }

  public Replication replication() {
    return replication;
  }

  public Statistics statistics() {
    return statistics;
  }

  public Set<Session> sessions() {
    return Collections.unmodifiableSet(sessions);
  }

  /** How many channels have a subscriber. */
  public int subscribedChannels() {
    return channels.names.all().size();
  }

  public int subscribedPatterns() {
    return channels.patterns.all().size();
  }

  /** Milliseconds since 1970. */
  public long startedAt() {
    return startedAt;
  }

  public ClientMemory clientMemory() {
    return clientMemory;
  }

  /** Starts a client's session, which ends with {@link Session#close}. */
  public Session open(Client client) {
    var session = new Session(this, client, ++sessionsOpened);
    sessions.add(session);
    statistics.traffic().countConnection(sessions.size() <= MAX_CLIENTS);
    if (sessions.size() > MAX_CLIENTS) {
      session.failAndClose("ERR max number of clients reached");
    }
    return session;
  }

  /** Lets time move on, before the requests that arrived together. */
  public void tick() {
    keyspace.tick();
  }

  /** Must follow those requests, so that no later time is counted as theirs. */
  public void pause() {
    meter.pause();
  }

  /** Gets ready for requests that are about to run, which only makes them quicker. */
  public void prefetch(Session session, Pipeline pipeline) {
    meter.pause();
    prefetcher.prefetch(session.db(), pipeline);
  }

  /** Runs or queues a request, and writes its reply. */
  public void execute(Session session, Request request) {
    Command command = commands.find(request);
    if (command == null) {
      meter.pause();
      refuseUnknown(session, request);
      return;
    }
    try {
      admit(session, command, request, false);
      if (session.transaction.isOpen() && session.transaction.queue(command, request)) {
        meter.pause();
        return;
      }
    } catch (ErrorReply e) {
      meter.reject(command, request);
      session.transaction.refuse(command, e);
      return;
    }
    boolean isTimedAlone = !meter.joinsRun(session, command, request);
    long startNanos = isTimedAlone ? meter.begin(session, command, request) : 0;
    Replies replies = session.replies();
    int start = replies.size();
    runGuarded(session, command, request);
    if (uncommitted.hasUnsealed()) {
      seal();
    }
    if (uncommitted.size() > 0 && touchesKeys(command)) {
      replies.markTentative(start);
    }
    channels.deliver();
    if (isTimedAlone) {
      meter.end(session, command, request, startNanos);
    }
  }

  /**
   * Runs a request in the middle of another client's script, if it is {@code SCRIPT KILL} or part
   * of a client's greeting. Otherwise it does nothing, and returns false.
   */
  public boolean executeAside(Session session, Request request) {
    Command command = commands.find(request);
    String words = request.word(0) + " " + (request.count() > 1 ? request.word(1) : "");
    if (command == null || session.transaction.isOpen() || !words.matches(ASIDE)) {
      return false;
    }
    meter.pause();
    try {
      admit(session, command, request, false);
      runQueued(session, command, request);
    } catch (ErrorReply e) {
      meter.reject(command, request);
      session.replies().error(e.text());
    }
    meter.pause();
    return true;
  }

  /** The command that a request names, or null. */
  public @Nullable Command find(Request request) {
    return commands.find(request);
  }

  /**
   * Runs a command for a script, and writes its reply or error to the session from {@link
   * Session#forScript}. Its changes join those of the script's own command, and are undone with
   * them if that throws. The caller rules out commands that wait, subscribe or steer a transaction.
   *
   * @param mayStretch whether it runs even past the memory limit, as in a transaction
   * @throws ErrorReply if the script's changes take too much memory, which must end the script
   */
  public void call(Session script, Command command, Request request, boolean mayStretch) {
    try {
      admit(script, command, request, mayStretch);
    } catch (ErrorReply e) {
      meter.reject(command, request);
      script.replies().error(e.text());
      return;
    }
    // The script's own work comes before and after.
    meter.pause();
    runQueued(script, command, request);
  }

  /** Counts a request that its script may not send, and the error that the script gets for it. */
  public void countRefusal(Session script, Request request, String error) {
    Command command = find(request);
    meter.pause();
    if (command != null) {
      meter.reject(command, request);
    }
    meter.countError(script, error);
  }

  /** Whether more requests should wait for the next commit. */
  public boolean needsCommit() {
    return uncommitted.isDue();
  }

  /**
   * Stores all changes since the last commit and returns null, or undoes them all and returns the
   * error for the commands that made or saw them.
   */
  public @Nullable String commit() {
    meter.pause();
    seal();
    boolean isStored = uncommitted.size() == 0 || store();
    if (!isStored) {
      uncommitted.undoAll();
    }
    replication.afterCommit(isStored);
    uncommitted.forget();
    statistics.notePeakMemory(keyspace.memoryBytes());
    return isStored ? null : storage.failure();
  }

  /**
   * Runs one of a transaction's commands.
   *
   * @throws ErrorReply if it takes too much memory, which undoes the whole transaction
   */
  void runQueued(Session session, Command command, Request request) {
    if (command.kind() == Kind.GROW
        && (keyspace.memoryBytes() > config.stretchedMemoryLimit()
            || uncommitted.heldBytes() > Heap.undoBytes())) {
      throw new ErrorReply("OOM undone, because the transaction ran out of memory");
    }
    if (meter.joinsRun(session, command, request)) {
      run(session, command, request);
    } else {
      long startNanos = meter.begin(session, command, request);
      run(session, command, request);
      meter.end(session, command, request, startNanos);
    }
  }

  /** Sets all counts to zero. */
  void resetStatistics() {
    statistics.reset();
    keyspace.statistics().reset();
    replication.resetStatistics();
  }

  private boolean store() {
    long start = statistics.spikes().start();
    boolean isStored = storage.commit(null);
    statistics.spikes().noteSince(storage.syncsAlways() ? "aof-fsync-always" : "aof-write", start);
    return isStored;
  }

  /** Writes out the latest edits while they are still in the processor's cache. */
  private void seal() {
    int first = uncommitted.seal();
    if (first < uncommitted.size()) {
      storage.add(uncommitted, first);
      replication.add(uncommitted, first);
    }
  }

  private void run(Session session, Command command, Request request) {
    Replies replies = session.replies();
    int start = replies.size();
    int edits = uncommitted.size();
    int published = channels.published();
    try {
      command.handler().run(session, request, replies);
    } catch (ErrorReply e) {
      uncommitted.undoTo(edits);
      channels.discardFrom(published);
      replies.truncate(start);
      replies.error(e.text());
    }
  }

  private void runGuarded(Session session, Command command, Request request) {
    Replies replies = session.replies();
    int start = replies.size();
    int edits = uncommitted.size();
    int selected = session.db().index();
    String failure;
    try {
      run(session, command, request);
      if (!replies.hasOverflowed() || uncommitted.size() == edits) {
        return;
      }
      // What SPOP or GETDEL has removed would be lost with the reply.
      failure = "OOM undone, because the reply does not fit in memory";
    } catch (OutOfMemoryError e) {
      failure = "OOM undone, because the command ran out of memory";
    } catch (RuntimeException e) {
      failure = "ERR undone, because " + command.name() + " failed with " + e;
      LoggerFactory.getLogger(Engine.class).error("{} failed", command.name(), e);
    }
    uncommitted.undoTo(edits);
    channels.discard();
    session.select(selected);
    replies.replace(start, failure);
  }

  /** Refuses a kind of command that the role, the disk or the memory limit rules out. */
  public void requireResources(Kind kind) {
    if (kind.writes()) {
      String refusal = replication.refusalOfWrites();
      refusal = refusal == null ? storage.failure() : refusal;
      if (refusal != null) {
        throw new ErrorReply(refusal);
      }
      if (kind == Kind.GROW && keyspace.memoryBytes() > maxMemory()) {
        throw ErrorReply.outOfMemory();
      }
    }
  }

  long maxMemory() {
    return config.number(Setting.MAXMEMORY);
  }

  int sparseMaxBytes() {
    return (int) Math.min(Integer.MAX_VALUE, config.number(Setting.HLL_SPARSE_MAX_BYTES));
  }

  boolean hasPassword() {
    return password != null;
  }

  boolean accepts(byte[] attempt) {
    return password == null || MessageDigest.isEqual(attempt, password);
  }

  private void admit(Session session, Command command, Request request, boolean mayStretch) {
    if (!command.takes(request.count())) {
      throw ErrorReply.arity(command.name());
    }
    if (!session.isAuthenticated() && command.kind() != Kind.LOGIN) {
      throw new ErrorReply("NOAUTH Authentication required.");
    }
    ChannelCommands.admit(session, command);
    requireResources(mayStretch && command.kind() == Kind.GROW ? Kind.WRITE : command.kind());
    if (replication.awaitsFirstCopy() && namesOrListsKeys(command)) {
      throw new ErrorReply("LOADING Headcount is waiting for the first copy of its primary's keys");
    }
  }

  private static boolean namesOrListsKeys(Command command) {
    return command.keys().first() > 0 || command.name().matches("keys|scan|dbsize|randomkey");
  }

  private static boolean touchesKeys(Command command) {
    return command.kind().compareTo(Kind.READ) >= 0 || command.equals(Transaction.EXEC);
  }

  private static void refuseUnknown(Session session, Request request) {
    String name = request.word(0);
    if (name.equals("post") || name.equals("host:")) {
      // A web page is trying to drive the server with an HTTP request.
      session.closeAfterReplies();
    } else {
      session.transaction.refuse(null, Refusals.of(request));
    }
  }
}
