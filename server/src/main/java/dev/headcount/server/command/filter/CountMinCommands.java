package dev.headcount.server.command.filter;

import dev.headcount.server.change.CountMinChanges;
import dev.headcount.server.change.Sources;
import dev.headcount.server.command.Command;
import dev.headcount.server.command.Session;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Counts;
import dev.headcount.server.value.Key;
import dev.headcount.sketch.CountMinSketch;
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
    new CountMinChanges.Create(width, depth).apply(session.db(), key);
  }

  private static void increase(Session session, Request args, Replies reply) {
    if (args.count() % 2 != 0) {
      throw ErrorReply.arity("cms.incrby");
    }
    Key key = args.key(1);
    CountMinSketch sketch = require(session, key);
    long[] items = new long[args.count() - 2];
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
      items[i - 2] = args.hash(i);
      items[i - 1] = count;
    }
    var change = new CountMinChanges.Increase(items);
    change.apply(session.db(), key);
    reply.array(items.length / 2);
    for (int item = 0; item < items.length / 2; item++) {
      reply.integer(change.estimate(item));
    }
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
    long[] weights = new long[sources];
    for (int i = 0; i < sources; i++) {
      CountMinSketch source = require(session, args.key(3 + i));
      if (source.width() != target.width() || source.depth() != target.depth()) {
        throw new ErrorReply("CMS: width/depth is not equal");
      }
      weights[i] =
          hasWeights
              ? number(args, end + 1 + i, 0, Long.MAX_VALUE, "CMS: invalid weight value")
              : 1;
    }
    var change = new CountMinChanges.Merge(Sources.of(args, 3, end), weights);
    Filters.apply(PREFIX, change, session.db(), key);
    reply.ok();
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
