package dev.headcount.server.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.server.config.Setting;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.keyspace.Uncommitted;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.value.SetValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This server's role: a primary, or the replica of one. Either may have replicas of its own. */
public final class Replication {
  /** A primary that has had no replica for this long stops keeping a stream. */
  private static final int IDLE_SECONDS = 3600;

  private static final int DRAIN_MILLIS = 3000;

  /** A wait for replicas: how many have stored the writes, and an action that ends it early. */
  public record Waiting(CompletableFuture<Integer> count, Runnable giveUp) {}

  private final Host host;
  private final History history;
  private final StreamWriter stream;
  private final Replicas replicas;
  private final Waits waits;
  private final List<String[]> messages = new ArrayList<>();
  private final Set<String> reportedTypes = new HashSet<>();
  private final String runId = History.randomId();

  private Supplier<PrimaryLink> links =
      () -> {
        throw new IllegalStateException("not started");
      };
  private @Nullable PrimaryLink link;
  private @Nullable Handover handover;
  private int ownPort;

  /** Where the last change in the stream ends. */
  private long written;

  private long seconds;
  private int secondsAlone;

  public Replication(Host host) {
    this.host = host;
    history = new History(host.config(), host.storage().position());
    stream = new StreamWriter(history);
    replicas = new Replicas(host, history, this::refusalOfReplicas, this::onAcknowledged);
    waits = new Waits(replicas, host.timers());
  }

  /** Takes up the role that the settings give, before any client is served. */
  public void start(Follower follower, int ownPort) {
    this.ownPort = ownPort;
    links = () -> new PrimaryLink(host, history, follower, new LinkListener(), ownPort);
    if (host.config().text(Setting.REPLICAOF).isEmpty()) {
      lead(missingKeys() != null);
    } else {
      Set<String> lacking = host.keyspace().passedOver().keySet();
      if (lacking.contains(SetValue.TYPE.name()) || lacking.contains(StringValue.TYPE.name())) {
        // The stream would never bring these keys back, but a full copy does.
        history.forget();
      }
      follow();
    }
  }

  /** Names this run of the server. */
  public String runId() {
    return runId;
  }

  public boolean isReplica() {
    return link != null;
  }

  /** Whether it is a replica with no keys and no copy yet, so that any count would be wrong. */
  public boolean awaitsFirstCopy() {
    return link != null && !history.isKnown() && host.keyspace().memoryBytes() == 0;
  }

  /** The error that a client's write gets for now, or null. */
  public @Nullable String refusalOfWrites() {
    if (link != null) {
      return "READONLY You can't write against a read only replica.";
    }
    if (handover != null) {
      return "READONLY This server is handing its role over to a replica.";
    }
    long wanted = host.config().number(Setting.MIN_REPLICAS_TO_WRITE);
    return wanted > 0
            && host.config().number(Setting.MIN_REPLICAS_MAX_LAG) > 0
            && replicas.countGood() < wanted
        ? "NOREPLICAS Not enough good replicas to write."
        : null;
  }

  /** Follows the primary at this checked address, and returns false if it does so already. */
  public boolean follow(String address) throws IOException {
    requireNoHandover();
    if (link != null
        && !link.isOutOfMemory()
        && address.equals(host.config().text(Setting.REPLICAOF))) {
      return false;
    }
    host.config().setRole(address);
    follow();
    return true;
  }

  /** Makes this server a primary, and returns what it lacks of its primary's keys, or null. */
  public @Nullable String promote() throws IOException {
    requireNoHandover();
    if (link == null) {
      return null;
    }
    String lack = lack();
    boolean lacksKeys = missingKeys() != null;
    host.config().setRole("");
    link.close();
    link = null;
    lead(lacksKeys);
    if (lack != null) {
      host.warnings()
          .accept(
              "promoted to a primary, but "
                  + lack
                  + "; any server that becomes its replica will lose the keys that it lacks");
    }
    return lack;
  }

  /**
   * Changes places with the replica at this address, or with any if it is empty, once that has
   * every write. It gives up if that takes longer than this.
   */
  public CompletableFuture<String> handOver(String address, long millis) {
    requireNoHandover();
    if (link != null) {
      throw new ErrorReply("ERR FAILOVER is not valid when server is a replica.");
    }
    Predicate<Replica> isWanted =
        replica ->
            replica.port > 0
                && !replica.wantsCopyOnly
                && (address.isEmpty() || address.equals(replica.ip + " " + replica.port));
    if (replicas.all().stream().noneMatch(isWanted)) {
      throw new ErrorReply("ERR FAILOVER needs a connected replica, named as ROLE lists it.");
    }
    var next = new Handover(host, history, isWanted, ownPort);
    handover = next;
    // Deleting an expired key would be one more write.
    host.keyspace().setReplica(true);
    host.commands()
        .execute(
            () -> {
              if (!next.successor.isDone()) {
                next.begin(written, millis);
                stream.write("REPLCONF", "GETACK", "*");
                replicas.sendToAll();
              }
            });
    var unused =
        next.successor.whenComplete(
            (successor, error) -> {
              handover = null;
              if (error == null) {
                follow();
              } else {
                host.keyspace().setReplica(false);
              }
            });
    return next.successor;
  }

  /** Stops waiting for a replica to take over, and returns whether it was waiting. */
  public boolean cancelHandover() {
    return handover != null && handover.cancel("FAILOVER ABORT was sent");
  }

  /** Why this replica could not stand in for its primary, or null. */
  public @Nullable String lack() {
    if (link == null) {
      return null;
    }
    if (link.isOutOfMemory()) {
      return "it had stopped following for lack of memory";
    }
    return history.isKnown() ? missingKeys() : "it has no whole copy of its primary's keys";
  }

  /** Whether the keys are those of the stream with this id. */
  public boolean isAt(String id) {
    return history.isKnown() && history.id().equals(id);
  }

  /** Breaks the link to the primary, and returns whether there was one. */
  public boolean hangUpOnPrimary() {
    boolean isUp = link != null && link.state() != PrimaryLink.State.CONNECT;
    if (link != null && isUp) {
      link.hangUp();
    }
    return isUp;
  }

  /** The state of a client that may become a replica. */
  public Replica replicaOn(Outlet outlet) {
    return new Replica(replicas, outlet);
  }

  /** How many replicas have stored every committed change. */
  public int countCaughtUp() {
    return replicas.countAt(written);
  }

  /** Waits for replicas to store the changes so far, for this long at most unless that is 0. */
  public Waiting await(long wanted, long millis) {
    return waits.add(wanted, millis);
  }

  public int waitingClients() {
    return waits.size();
  }

  /** Passes a client's message on to the replicas, after the next commit. */
  public void publish(String channel, byte[] text) {
    if (link == null && history.isKnown()) {
      messages.add(new String[] {channel, new String(text, ISO_8859_1)});
    }
  }

  /**
   * Adds the edits from this one on, which are one command's, to the stream, pending their commit.
   */
  public void add(Uncommitted edits, int first) {
    if (history.isKnown()) {
      stream.add(edits, first);
    }
  }

  /** Sends the added edits to the replicas if they are in the log. It follows every batch. */
  public void afterCommit(boolean isStored) {
    if (stream.end(isStored) && history.isKnown()) {
      written = history.offset();
    }
    if (history.isKnown()) {
      for (String[] message : messages) {
        stream.write("PUBLISH", message);
      }
      messages.clear();
    }
    if (waits.afterCommit(written) && history.isKnown()) {
      stream.write("REPLCONF", "GETACK", "*");
    }
    replicas.sendToAll();
  }

  /** To be called once a second, with nothing uncommitted. */
  public void everySecond() {
    replicas.everySecond();
    secondsAlone = link == null && replicas.all().isEmpty() ? secondsAlone + 1 : 0;
    if (secondsAlone == IDLE_SECONDS) {
      history.forget();
      written = 0;
    }
    long pingSeconds = Math.max(1, Math.min(10, host.config().number(Setting.REPL_TIMEOUT) / 6));
    if (link == null && secondsAlone == 0 && history.isKnown() && ++seconds % pingSeconds == 0) {
      stream.write("PING");
    }
  }

  /** The fields of {@code INFO replication}. */
  public Map<String, Object> status() {
    var status = new LinkedHashMap<String, Object>();
    status.put("role", link == null ? "master" : "slave");
    if (link != null) {
      link.describe(status);
      // Sentinel chooses the highest offset, without asking which stream it counts.
      long offset = history.isAstray ? 0 : history.offset();
      status.put("slave_read_repl_offset", offset);
      status.put("slave_repl_offset", offset);
      // Sentinel never chooses a replica whose priority is 0.
      status.put(
          "slave_priority", lack() == null ? host.config().number(Setting.REPLICA_PRIORITY) : 0);
      status.put("slave_read_only", 1);
      status.put("replica_announced", 1);
      Map<String, Integer> passedOver = host.keyspace().passedOver();
      status.put("passed_over_keys", passedOver.values().stream().mapToInt(n -> n).sum());
      passedOver.forEach((type, count) -> status.put("passed_over_" + type, count));
    }
    replicas.describe(status);
    status.put("master_failover_state", handover == null ? "no-failover" : handover.state());
    history.describe(status);
    return status;
  }

  /** Its fields of {@code INFO stats}. */
  public Map<String, Object> statistics() {
    return replicas.statistics();
  }

  public void resetStatistics() {
    replicas.resetStatistics();
  }

  /** Replies to {@code ROLE}. */
  public void describeRole(Replies reply) {
    if (link == null) {
      List<Replica> online =
          replicas.all().stream().filter(replica -> replica.state == Replica.State.ONLINE).toList();
      reply.array(3);
      reply.bulk("master");
      reply.integer(history.offset());
      reply.array(online.size());
      for (Replica replica : online) {
        reply.array(3);
        reply.bulk(replica.ip);
        reply.bulk(Integer.toString(replica.port));
        reply.bulk(Long.toString(Math.max(0, replica.acknowledged)));
      }
    } else {
      reply.array(5);
      reply.bulk("slave");
      reply.bulk(link.primaryHost);
      reply.integer(link.primaryPort);
      reply.bulk(link.state().name().toLowerCase(Locale.ROOT));
      reply.integer(link.state() == PrimaryLink.State.CONNECTED ? history.offset() : -1);
    }
  }

  /**
   * Before a stop, gives the replicas a moment to store the whole stream, so that they lose nothing
   * and can resume after a restart. It takes effect with the next commit.
   */
  public Future<?> drain() {
    written = history.offset();
    return waits.add(link == null ? replicas.countAt(-1) : 0, DRAIN_MILLIS).count();
  }

  /** Stops following and stores the position. Nothing may be uncommitted, or be changed later. */
  public void stop() {
    if (link != null) {
      link.close();
    }
    replicas.dropAll();
    if (history.isKnown()) {
      host.storage().commit(history.position());
    }
  }

  /** After {@link #stop}, and on another thread, waits for the link to let go of its files. */
  public void awaitEnd() throws InterruptedException {
    if (link != null) {
      link.awaitEnd();
    }
  }

  private void follow() {
    if (link != null) {
      link.close();
    }
    waits.failAll("UNBLOCKED force unblock from blocking operation, instance state changed");
    messages.clear();
    host.keyspace().setReplica(true);
    link = links.get();
    link.start();
    reportPassedOver();
  }

  private void lead(boolean lacksKeys) {
    host.keyspace().setReplica(false);
    replicas.dropAll();
    history.isAstray = false;
    if (lacksKeys) {
      // A server with the rest of the keys must not take these for the same.
      history.forget();
    } else if (history.isKnown()) {
      // Others may be further along the former stream, so what is written here needs a new id.
      history.rename(History.randomId());
      history.database = History.NO_DATABASE;
    }
    written = history.offset();
  }

  private @Nullable String missingKeys() {
    List<String> missing = new ArrayList<>();
    host.keyspace()
        .passedOver()
        .forEach((type, count) -> missing.add(count + " of the type " + type));
    if (history.hasOtherDatabases) {
      missing.add("those of databases past the 16th");
    }
    if (!host.config().text(Setting.REPLICA_MATCH).isEmpty()) {
      missing.add("those that match none of its patterns");
    }
    return missing.isEmpty() ? null : "it lacks keys of its primary: " + String.join(", ", missing);
  }

  private @Nullable String refusalOfReplicas() {
    if (link != null && link.state() != PrimaryLink.State.CONNECTED) {
      return "NOMASTERLINK Can't SYNC while not connected with my master";
    }
    String lack = lack();
    return lack == null ? null : "ERR this replica gives no copy, because " + lack;
  }

  private void onAcknowledged() {
    waits.check();
    if (handover != null) {
      handover.check(replicas.all());
    }
  }

  private void requireNoHandover() {
    if (handover != null) {
      throw new ErrorReply("ERR FAILOVER is in progress.");
    }
  }

  private void reportPassedOver() {
    for (String type : host.keyspace().passedOver().keySet()) {
      if (reportedTypes.add(type)) {
        host.warnings()
            .accept(
                "passing over the primary's keys of the type "
                    + type
                    + (type.matches("string|set")
                        ? " whose changes this server cannot repeat"
                        : ", which Headcount cannot hold")
                    + "; INFO replication counts them");
      }
    }
  }

  private final class LinkListener implements PrimaryLink.Listener {
    @Override
    public void onNewStream() {
      replicas.dropAll();
      reportPassedOver();
    }

    @Override
    public void onProgress() {
      if (host.keyspace().hasPassedOver() || history.hasOtherDatabases || !history.isKnown()) {
        // Replicas of this one could not tell what it lacks.
        onNewStream();
      }
    }
  }
}
