package dev.headcount.server.command;

import dev.headcount.server.change.Sketches;
import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import dev.headcount.sketch.Estimate;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.Overlap;
import dev.headcount.sketch.redis.RedisValue;
import java.util.List;

/** Headcount's own commands, which give counts with their 95% bounds. */
final class EstimateCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.read("hc.bounds", -2, EstimateCommands::bounds).withKeys(Keys.ALL),
          Command.read("hc.overlap", 3, EstimateCommands::overlap).withKeys(Keys.TWO));

  private EstimateCommands() {}

  private static void bounds(Session session, Request args, Replies reply) {
    write(RedisValue.toSketch(Sketches.ofAll(session.db(), args, 1)).estimate(), reply);
  }

  private static void overlap(Session session, Request args, Replies reply) {
    var overlap = Overlap.of(sketch(session, args.key(1)), sketch(session, args.key(2)));
    reply.map(5);
    write("both", overlap.both(), reply);
    write("onlyA", overlap.onlyA(), reply);
    write("onlyB", overlap.onlyB(), reply);
    write("either", overlap.either(), reply);
    reply.bulk("jaccard");
    reply.array(3);
    reply.decimal(overlap.jaccard().value());
    reply.decimal(overlap.jaccard().lower());
    reply.decimal(overlap.jaccard().upper());
  }

  private static HyperLogLog sketch(Session session, Key key) {
    return RedisValue.toSketch(List.of(Sketches.of(session.db().get(key))));
  }

  private static void write(String name, Estimate estimate, Replies reply) {
    reply.bulk(name);
    write(estimate, reply);
  }

  private static void write(Estimate estimate, Replies reply) {
    reply.array(3);
    reply.integer(estimate.value());
    reply.integer(estimate.lower());
    reply.integer(estimate.upper());
  }
}
