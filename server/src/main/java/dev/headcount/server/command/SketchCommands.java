package dev.headcount.server.command;

import dev.headcount.server.change.MergeSketches;
import dev.headcount.server.change.RaiseRegisters;
import dev.headcount.server.change.Sketches;
import dev.headcount.server.change.Sources;
import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.command.Command.Kind;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.keyspace.StringValue.Sketch;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.sketch.ValueHash;
import dev.headcount.sketch.redis.RedisValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The PF commands. */
final class SketchCommands {
  static final Command ADD = Command.grow("pfadd", -2, SketchCommands::add);

  static final List<Command> COMMANDS =
      List.of(
          ADD,
          Command.read("pfcount", -2, SketchCommands::count).withKeys(Keys.ALL),
          Command.grow("pfmerge", -2, SketchCommands::merge).withKeys(Keys.ALL),
          Command.grow("pfdebug", 3, SketchCommands::debug).withKeys(new Keys(2, 2, 1)),
          Command.of(Kind.SERVER, "pfselftest", 1, SketchCommands::selfTest));

  private SketchCommands() {}

  private static void add(Session session, Request args, Replies reply) {
    Key key = args.key(1);
    Value value = session.db().get(key);
    RedisValue registers = value instanceof Sketch sketch ? sketch.registers() : null;
    int first = firstUncovered(registers, args, 2);
    reply.integer(
        (first < args.count() || registers == null) && raise(session, key, registers, args, first));
  }

  /** Most adds to a large sketch end in this loop, having changed and logged nothing. */
  private static int firstUncovered(@Nullable RedisValue registers, Request args, int from) {
    int index = from;
    while (registers != null && index < args.count() && registers.covers(args.hash(index))) {
      index++;
    }
    return index;
  }

  private static boolean raise(
      Session session, Key key, @Nullable RedisValue registers, Request args, int first) {
    int[] updates = new int[args.count() - first];
    int count = 0;
    for (int i = first; i < args.count(); i = firstUncovered(registers, args, i + 1)) {
      updates[count++] = RedisValue.update(args.hash(i));
    }
    var change = new RaiseRegisters(session.engine.sparseMaxBytes(), updates, count);
    change.apply(session.db(), key);
    return change.hasChanged();
  }

  private static void count(Session session, Request args, Replies reply) {
    reply.integer(
        args.count() == 2
            ? countOne(session.db(), args.key(1))
            : RedisValue.countUnion(Sketches.ofAll(session.db(), args, 1)));
  }

  /** A count that is worked out is cached, which clients see as a change but the log does not. */
  private static long countOne(Database db, Key key) {
    Value value = db.get(key);
    if (value instanceof Sketch sketch) {
      if (sketch.registers().isStale()) {
        db.watches().touch(key);
      }
      return sketch.registers().count();
    }
    if (value == null) {
      return 0;
    }
    byte[] bytes = Sketches.checkedBytes(value);
    long count = RedisValue.cachedCount(bytes);
    if (count < 0) {
      count = Sketches.parse(bytes).count();
      db.refresh(key, StringValue.of(RedisValue.withCachedCount(bytes, count)));
    }
    return count;
  }

  private static void merge(Session session, Request args, Replies reply) {
    new MergeSketches(session.engine.sparseMaxBytes(), Sources.of(args, 2, args.count()))
        .apply(session.db(), args.key(1));
    reply.ok();
  }

  private static void debug(Session session, Request args, Replies reply) {
    if (args.word(1).equals("simd")) {
      // There is one way to merge, so there is nothing to switch.
      switch (args.word(2)) {
        case "on" -> reply.status("enabled");
        case "off" -> reply.status("disabled");
        default -> throw new ErrorReply("ERR Argument must be ON or OFF");
      }
      return;
    }
    Key key = args.key(2);
    Value value = session.db().get(key);
    if (value == null) {
      throw new ErrorReply("ERR The specified key does not exist");
    }
    byte[] bytes = Sketches.checkedBytes(value);
    switch (args.word(1)) {
      case "encoding" -> reply.status(RedisValue.hasDenseHeader(bytes) ? "dense" : "sparse");
      case "todense" -> {
        makeDense(session.db(), key, bytes);
        reply.integer(!RedisValue.hasDenseHeader(bytes));
      }
      case "getreg" -> {
        byte[] registers =
            RedisValue.toSketch(List.of(makeDense(session.db(), key, bytes))).registers();
        reply.array(registers.length);
        for (byte register : registers) {
          reply.integer(register);
        }
      }
      case "decode" -> {
        if (Sketches.parse(bytes).isDense()) {
          throw new ErrorReply("ERR HLL encoding is not sparse");
        }
        reply.bulk(RedisValue.describeRuns(bytes));
      }
      default -> throw new ErrorReply("ERR Unknown PFDEBUG subcommand '" + args.excerpt(1) + "'");
    }
  }

  private static RedisValue makeDense(Database db, Key key, byte[] bytes) {
    RedisValue registers = Sketches.parse(bytes);
    if (!registers.isDense()) {
      registers.toDense();
      db.put(key, registers.toBytes());
    }
    return registers;
  }

  /** Checks on this JVM that both encodings, read back from their bytes, count alike and well. */
  private static void selfTest(Session session, Request args, Replies reply) {
    var sparse = new RedisValue();
    var dense = new RedisValue();
    dense.toDense();
    for (long added = 1, checked = 1; added <= 1_000_000; added++) {
      int update = RedisValue.update(ValueHash.of(added));
      sparse.apply(update, RedisValue.SPARSE_MAX_BYTES);
      dense.apply(update, RedisValue.SPARSE_MAX_BYTES);
      if (added == checked) {
        long count = RedisValue.fromBytes(sparse.toBytes()).count();
        double tolerance = 6 * HyperLogLog.standardError(RedisFormat.PRECISION) * added;
        if (count != RedisValue.fromBytes(dense.toBytes()).count()
            || Math.abs(count - added) > tolerance) {
          throw new ErrorReply("TESTFAILED " + added + " elements were counted as " + count);
        }
        checked *= 10;
      }
    }
    reply.ok();
  }
}
