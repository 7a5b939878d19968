package dev.headcount.server.command;

import dev.headcount.server.command.Filters.Counts;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Key;
import dev.headcount.server.keyspace.Operation;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.sketch.CountMinSketch;
import java.nio.ByteBuffer;
import java.util.List;

/** The CMS commands. */
final class CountMinCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.grow("cms.initbydim", 4, CountMinCommands::createByShape),
          Command.grow("cms.initbyprob", 4, CountMinCommands::createByError),
          Command.write("cms.incrby", -4, CountMinCommands::increase),
          Command.read("cms.query", -3, CountMinCommands::query),
          Command.write("cms.merge", -4, CountMinCommands::merge),
          Command.read("cms.info", 2, CountMinCommands::info));

  /** The width and the depth; four bytes each. */
  private static final Operation CREATE = new Operation(49, CountMinCommands::applyCreate);

  /** The hash and the count of each item; eight bytes each. */
  private static final Operation INCREASE = new Operation(50, CountMinCommands::replayIncrease);

  /** The {@link Filters#names} of the sources, then their weights; eight bytes each. */
  private static final Operation MERGE = new Operation(51, CountMinCommands::applyMerge);

  static final List<Operation> OPERATIONS = List.of(Counts.TYPE.put(), CREATE, INCREASE, MERGE);

  private static final String PREFIX = "CMS: ";

  private CountMinCommands() {}

  private static void createByShape(Session session, Request args, Replies reply) {
    int width = (int) number(args, 2, 1, Integer.MAX_VALUE, "CMS: invalid width");
    int depth = (int) number(args, 3, 1, Integer.MAX_VALUE, "CMS: invalid depth");
    create(session, args.key(1), width, depth);
    reply.ok();
  }

  private static void createByError(Session session, Request args, Replies reply) {
    double error = Filters.decimal(args, 2, "CMS: invalid overestimation value");
    double probability = Filters.decimal(args, 3, "CMS: invalid prob value");
    int width = Filters.checked(PREFIX, () -> CountMinSketch.widthFor(error));
    int depth = Filters.checked(PREFIX, () -> CountMinSketch.depthFor(probability));
    create(session, args.key(1), width, depth);
    reply.ok();
  }

  private static void create(Session session, Key key, int width, int depth) {
    if (session.db().get(key) != null) {
      throw new ErrorReply("CMS: key already exists");
    }
    long bytes = Filters.checked(PREFIX, () -> CountMinSketch.memoryBytesFor(width, depth));
    Filters.requireRoom(session, 0, bytes);
    applyCreate(session.db(), key, ByteBuffer.allocate(8).putInt(width).putInt(depth).array());
  }

  private static void applyCreate(Database db, Key key, byte[] logged) {
    var shape = ByteBuffer.wrap(logged);
    var value = new Counts(CountMinSketch.create(shape.getInt(), shape.getInt()));
    db.beginEdit(key);
    db.replace(key, value);
    db.endEdit(key, CREATE, logged);
    db.countWork(value.memoryBytes());
  }

  private static void increase(Session session, Request args, Replies reply) {
    if (args.count() % 2 != 0) {
      throw ErrorReply.arity("cms.incrby");
    }
    Key key = args.key(1);
    CountMinSketch sketch = require(session, key);
    var items = ByteBuffer.allocate((args.count() - 2) * Long.BYTES);
    long room = Long.MAX_VALUE - sketch.total();
    for (int i = 2; i < args.count(); i += 2) {
      long count = args.integer(i + 1, "CMS: Cannot parse number");
      if (count < 0) {
        throw new ErrorReply("CMS: Number cannot be negative");
      }
      room -= count;
      if (room < 0) {
        throw new ErrorReply("CMS: INCRBY overflow");
      }
      items.putLong(args.hash(i)).putLong(count);
    }
    session.db().beginEdit(key);
    reply.array(args.count() / 2 - 1);
    for (items.flip(); items.hasRemaining(); ) {
      long hash = items.getLong();
      sketch.addHash(hash, items.getLong());
      reply.integer(sketch.estimateHash(hash));
    }
    session.db().endEdit(key, INCREASE, items.array());
  }

  private static void replayIncrease(Database db, Key key, byte[] logged) {
    CountMinSketch sketch = Filters.existing(db, key, Counts.class).sketch();
    db.beginEdit(key);
    for (var items = ByteBuffer.wrap(logged); items.hasRemaining(); ) {
      sketch.addHash(items.getLong(), items.getLong());
    }
    db.endEdit(key, INCREASE, logged);
  }

  private static void query(Session session, Request args, Replies reply) {
    CountMinSketch sketch = require(session, args.key(1));
    reply.array(args.count() - 2);
    for (int i = 2; i < args.count(); i++) {
      reply.integer(sketch.estimateHash(args.hash(i)));
    }
  }

  private static void merge(Session session, Request args, Replies reply) {
    Key key = args.key(1);
    CountMinSketch target = require(session, key);
    int sources = (int) number(args, 2, 1, Integer.MAX_VALUE, "CMS: invalid numkeys");
    int end = (int) Math.min(3L + sources, args.count());
    boolean hasWeights = end < args.count() && args.word(end).equals("weights");
    if (args.count() != 3L + sources + (hasWeights ? 1L + sources : 0)) {
      throw new ErrorReply("CMS: wrong number of keys/weights");
    }
    byte[] names = Filters.names(args, 3, end);
    var logged = ByteBuffer.allocate(names.length + sources * Long.BYTES);
    logged.put(names);
    for (int i = 0; i < sources; i++) {
      CountMinSketch source = require(session, args.key(3 + i));
      if (source.width() != target.width() || source.depth() != target.depth()) {
        throw new ErrorReply("CMS: width/depth is not equal");
      }
      logged.putLong(
          hasWeights
              ? number(args, end + 1 + i, 0, Long.MAX_VALUE, "CMS: invalid weight value")
              : 1);
    }
    Filters.apply(PREFIX, MERGE, session.db(), key, logged.array());
    reply.ok();
  }

  /** Sums into a new sketch: the destination may be a source, and an overflow must leave it. */
  private static void applyMerge(Database db, Key key, byte[] logged) {
    var arguments = ByteBuffer.wrap(logged);
    List<Counts> sources = Filters.named(db, arguments, Counts.class);
    CountMinSketch first = sources.get(0).sketch();
    var sum = CountMinSketch.create(first.width(), first.depth());
    for (Counts source : sources) {
      sum.merge(source.sketch(), arguments.getLong());
    }
    db.beginEdit(key);
    db.replace(key, new Counts(sum));
    db.endEdit(key, MERGE, logged);
    db.countWork(sum.memoryBytes() * sources.size());
  }

  private static void info(Session session, Request args, Replies reply) {
    CountMinSketch sketch = require(session, args.key(1));
    reply.map(3);
    reply.status("width");
    reply.integer(sketch.width());
    reply.status("depth");
    reply.integer(sketch.depth());
    reply.status("count");
    reply.integer(sketch.total());
  }

  private static CountMinSketch require(Session session, Key key) {
    Counts value = session.find(key, Counts.class);
    if (value == null) {
      throw new ErrorReply("CMS: key does not exist");
    }
    return value.sketch();
  }

  private static long number(Request args, int index, long min, long max, String error) {
    long number = args.integer(index, error);
    if (number < min || number > max) {
      throw new ErrorReply(error);
    }
    return number;
  }
}
