package dev.headcount.server.command;

import dev.headcount.rdb.Payload;
import dev.headcount.server.change.Changes;
import dev.headcount.server.change.SetChanges.Membership;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Keyspace;
import dev.headcount.server.keyspace.PassedOver;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.replication.Follower;
import dev.headcount.server.replication.KeyPatterns;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.SetValue;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a primary's commands on this replica. Whatever cannot be repeated exactly leaves its keys
 * {@link PassedOver}: never stale, and never built up again from later commands alone.
 */
final class PrimaryCommands implements Follower {
  private static final String STRING = StringValue.TYPE.name();

  private static final String SET = SetValue.TYPE.name();

  /** The type of a key that may be anything. */
  private static final String UNKNOWN = "unknown";

  private static final Set<String> TRANSFERS = Set.of("rename", "renamenx", "move", "copy");

  /** The commands whose outcome for one key does not depend on any key's value. */
  private static final Set<String> BLIND =
      Set.of(
          "del",
          "unlink",
          "getdel",
          "getex",
          "persist",
          "expire",
          "pexpire",
          "expireat",
          "pexpireat",
          "set",
          "setex",
          "psetex",
          "setnx",
          "getset",
          "mset",
          "msetnx",
          "restore",
          "restore-asking");

  /** The commands that replace their first key with a combination of the others. */
  private static final Set<String> STORES =
      Set.of("bitop", "sdiffstore", "sinterstore", "sunionstore");

  private static final Set<String> SET_WRITES =
      Set.of("sadd", "srem", "spop", "smove", "sdiffstore", "sinterstore", "sunionstore");

  private final Engine engine;
  private final Session session;
  private KeyPatterns patterns;
  private Outcome outcome = Outcome.DONE;

  PrimaryCommands(Engine engine) {
    this.engine = engine;
    session = new Session(engine, null, 0);
    patterns = new KeyPatterns(engine.config);
  }

  @Override
  public void begin() {
    patterns = new KeyPatterns(engine.config);
  }

  @Override
  public Outcome run(Request request, int database) {
    outcome = Outcome.DONE;
    Command command = engine.commands.find(request, 0);
    // A Headcount sends its filters' changes otherwise, so these are RedisBloom's.
    // Only an old Redis sends a script in place of its writes.
    if (command == null
        || command.name().indexOf('.') >= 0
        || command.name().startsWith("eval")
        || !command.takes(request.count())) {
      runForeign(request, database);
    } else if (!command.kind().writes()) {
      // A count is sent when it is cached, which changes the value's bytes.
      if (command.name().equals("publish")
          || (command.name().equals("pfcount") && isHeld(database))) {
        tryRun(command, request, database);
      }
    } else if (command.keys().first() == 0) {
      runOnDatabases(command, request, database);
    } else if (TRANSFERS.contains(command.name())) {
      transfer(command, request, database);
    } else if (command.name().equals("smove")) {
      moveMember(request, database);
    } else if (isHeld(database) && patterns.matchesAll() && !db(database).hasPassedOver()) {
      runOrPassOver(command, request, database);
    } else {
      runWithGaps(command, request, database);
    }
    return outcome;
  }

  @Override
  public void end(boolean stands) {
    if (stands) {
      engine.channels.deliver();
    } else {
      engine.channels.discard();
    }
  }

  @Override
  public void pause() {
    engine.pause();
  }

  private void runForeign(Request request, int database) {
    if (request.is(0, OWN_CHANGE) && request.count() == 4) {
      applyOwnChange(request, database);
      return;
    }
    ForeignCommands.Written written = ForeignCommands.of(request);
    if (written != null && request.is(0, "msetex")) {
      setMany(request, database, written.keys());
      return;
    }
    if (written != null) {
      for (int index : written.keys()) {
        passOver(database, request.key(index), written.type());
      }
      return;
    }
    // Its first argument is most likely its key, and any other may be one too.
    for (int i = 1; i < request.count(); i++) {
      Key key = request.key(i);
      if (i == 1
          || (isHeld(database)
              && (db(database).get(key) != null || db(database).passedOver(key) != null))) {
        passOver(database, key, UNKNOWN);
      }
    }
  }

  /** Clients cannot send MSETEX here, but its keys are plain strings. */
  private void setMany(Request request, int database, int[] keys) {
    for (int index : keys) {
      Key key = request.key(index);
      boolean isSet =
          follows(database, key)
              && attempt(() -> setOneOfMany(db(database), request, index, 2 + 2 * keys.length));
      if (!isSet) {
        passOver(database, key, STRING);
      }
    }
  }

  private static void setOneOfMany(Database db, Request request, int index, int firstOption) {
    Key key = request.key(index);
    long expiry = Database.NEVER;
    for (int i = firstOption; i < request.count(); i++) {
      if (request.is(i, "pxat")) {
        expiry = request.integer(++i);
      } else if (request.is(i, "keepttl") && db.passedOver(key) == null) {
        expiry = db.expiry(key);
      } else if (!request.is(i, "nx") && !request.is(i, "xx")) {
        throw ErrorReply.syntax();
      }
    }
    db.put(key, request.bytes(index + 1));
    db.setExpiry(key, expiry);
  }

  private void applyOwnChange(Request request, int database) {
    Key key = request.key(1);
    if (!follows(database, key)
        || (lackingType(database, key) == null
            && !attempt(
                () ->
                    Changes.read((int) request.integer(2), request.bytes(3))
                        .apply(db(database), key)))) {
      passOver(database, key, UNKNOWN);
    }
  }

  private void runOnDatabases(Command command, Request request, int database) {
    if (command.name().equals("swapdb")) {
      long low = Math.min(request.integer(1), request.integer(2));
      if (!tryRun(command, request, 0) && isHeld(low)) {
        db((int) low).clear();
        outcome = Outcome.LOST;
      }
    } else if (isHeld(database) || command.name().equals("flushall")) {
      tryRun(command, request, database);
    }
  }

  private void transfer(Command command, Request request, int database) {
    boolean isMove = command.name().equals("move");
    Key source = request.key(1);
    Key target = isMove ? source : request.key(2);
    long targetDatabase = isMove ? request.integer(2) : database;
    for (int i = 3; i + 1 < request.count(); i++) {
      targetDatabase = request.is(i, "db") ? request.integer(i + 1) : targetDatabase;
    }
    String lacking = lackingType(database, source);
    if (lacking != null
        || !follows(targetDatabase, target)
        || !tryRun(command, request, database)) {
      if (isHeld(database) && !command.name().equals("copy")) {
        db(database).delete(source);
      }
      passOver(targetDatabase, target, lacking == null ? UNKNOWN : lacking);
    }
  }

  /** A primary sends only a move that took place, so neither set's change depends on the other. */
  private void moveMember(Request request, int database) {
    List<Key> member = List.of(request.key(3));
    Key source = request.key(1);
    Key target = request.key(2);
    if (mayLack(SET, database, source)
        || !attempt(() -> Membership.remove(db(database), source, member))) {
      passOver(database, source, SET);
    }
    if (mayLack(SET, database, target)
        || !attempt(() -> Membership.add(db(database), target, member))) {
      passOver(database, target, SET);
    }
  }

  /** Runs a command in a database where some keys are not held. */
  private void runWithGaps(Command command, Request request, int database) {
    List<Key> keys = command.keys().of(request);
    String type = writtenType(command);
    List<Key> read = keys.subList(STORES.contains(command.name()) ? 1 : 0, keys.size());
    // A stand-in of any type lacks its key's expiry time.
    boolean needsLacking =
        keepsExpiry(command, request)
            ? lackingType(database, keys.get(0)) != null
            : !BLIND.contains(command.name())
                && read.stream().anyMatch(key -> mayLack(type, database, key));
    if (needsLacking) {
      passOver(database, keys.get(0), type);
    } else if (keys.stream().anyMatch(key -> follows(database, key))) {
      runOrPassOver(command, request, database);
      keys.stream().filter(key -> !patterns.matches(key)).forEach(db(database)::delete);
    } else {
      keys.forEach(key -> passOver(database, key, type));
    }
  }

  private static boolean keepsExpiry(Command command, Request request) {
    return command.name().equals("set")
        && IntStream.range(3, request.count()).anyMatch(i -> request.is(i, "keepttl"));
  }

  /**
   * A command for one type works on a key of another only if the key is gone, as a list is once it
   * is empty. Then the stand-in is simply overwritten.
   */
  private boolean mayLack(String type, int database, Key key) {
    String lacking = lackingType(database, key);
    return type.equals(lacking) || UNKNOWN.equals(lacking);
  }

  private static String writtenType(Command command) {
    return SET_WRITES.contains(command.name()) ? SET : STRING;
  }

  private void runOrPassOver(Command command, Request request, int database) {
    if (tryRun(command, request, database)) {
      return;
    }
    List<Key> keys = command.keys().of(request);
    if (command.name().startsWith("restore")) {
      passOver(database, keys.get(0), restoredType(request.bytes(3)));
    } else {
      // Of the others with several keys, merges and stores write only the first.
      keys.subList(0, BLIND.contains(command.name()) ? keys.size() : 1)
          .forEach(key -> passOver(database, key, writtenType(command)));
    }
  }

  private static String restoredType(byte[] payload) {
    try {
      return Payload.isIntact(payload) ? Payload.read(payload, bytes -> {}).type() : UNKNOWN;
    } catch (IOException e) {
      return UNKNOWN;
    }
  }

  private boolean tryRun(Command command, Request request, int database) {
    session.select(isHeld(database) ? database : 0);
    session.replies().truncate(0);
    boolean isTimedAlone = !engine.meter.joinsRun(session, command, request);
    long start = isTimedAlone ? engine.meter.begin(session, command, request) : 0;
    boolean isDone = attempt(() -> command.handler().run(session, request, session.replies()));
    if (isTimedAlone) {
      engine.meter.end(session, command, request, start);
    }
    return isDone;
  }

  /** Returns false if the work failed and was undone. Lack of memory is thrown on. */
  private boolean attempt(Runnable work) {
    int edits = engine.uncommitted.size();
    try {
      work.run();
      return true;
    } catch (RuntimeException e) {
      if (e instanceof ErrorReply error && error.isOutOfMemory()) {
        throw e;
      }
      engine.uncommitted.undoTo(edits);
      return false;
    }
  }

  private void passOver(long database, Key key, String type) {
    if (follows(database, key)) {
      Database db = db((int) database);
      var standIn = new PassedOver(type);
      if (!standIn.equals(db.passedOver(key))) {
        standIn.put().apply(db, key);
        db.setExpiry(key, Database.NEVER);
      }
    } else if (isHeld(database)) {
      // It is here only if this server was a primary, and took it from its own clients.
      db((int) database).delete(key);
    } else if (patterns.matches(key)) {
      outcome = Outcome.OUTSIDE;
    }
  }

  /** The type of a key that the primary may have and this replica has not; otherwise null. */
  private @Nullable String lackingType(int database, Key key) {
    if (!follows(database, key)) {
      return UNKNOWN;
    }
    PassedOver standIn = db(database).passedOver(key);
    return standIn == null ? null : standIn.typeName();
  }

  private boolean follows(long database, Key key) {
    return isHeld(database) && patterns.matches(key);
  }

  private static boolean isHeld(long database) {
    return database >= 0 && database < Keyspace.DATABASES;
  }

  private Database db(int index) {
    return engine.keyspace.database(index);
  }
}
