package dev.headcount.server.command.data;

import dev.headcount.server.change.SetChanges;
import dev.headcount.server.change.SetChanges.Membership;
import dev.headcount.server.change.Sources;
import dev.headcount.server.command.Command;
import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.command.Session;
import dev.headcount.server.config.Heap;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.SetOperation;
import dev.headcount.server.value.SetValue;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Commands on exact sets. */
final class SetCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.grow("sadd", -3, SetCommands::add),
          Command.write("srem", -3, SetCommands::remove),
          Command.write("spop", -2, SetCommands::pop),
          Command.write("smove", 4, SetCommands::move).withKeys(Keys.TWO),
          Command.read("scard", 2, (s, args, reply) -> reply.integer(set(s, args, 1).size())),
          Command.read("sismember", 3, SetCommands::contains),
          Command.read("smismember", -3, SetCommands::containsEach),
          Command.read("smembers", 2, (s, args, reply) -> write(set(s, args, 1), reply)),
          Command.read("srandmember", -2, SetCommands::sample),
          Command.read("sscan", -3, SetCommands::scan),
          Command.read("sintercard", -3, SetCommands::countCommon).withKeys(new Keys(2, 2, 1)),
          combine(SetOperation.SUNION),
          combine(SetOperation.SINTER),
          combine(SetOperation.SDIFF),
          store(SetOperation.SUNION),
          store(SetOperation.SINTER),
          store(SetOperation.SDIFF));

  /** The reply for an empty member. */
  private static final int LEAST_REPLY_BYTES = 6;

  private SetCommands() {}

  private static void add(Session session, Request args, Replies reply) {
    reply.integer(Membership.add(session.db(), args.key(1), members(args)));
  }

  private static void remove(Session session, Request args, Replies reply) {
    reply.integer(Membership.remove(session.db(), args.key(1), members(args)));
  }

  private static void pop(Session session, Request args, Replies reply) {
    if (args.count() > 3) {
      throw ErrorReply.syntax();
    }
    long count =
        args.count() == 2 ? 1 : atLeast(0, args, 2, "ERR value is out of range, must be positive");
    SetValue set = set(session, args, 1);
    if (args.count() == 3) {
      reply.set((int) Math.min(count, set.size()));
    } else if (set.size() == 0) {
      reply.nil();
    }
    if (count >= set.size()) {
      writeEach(set, reply);
      session.db().delete(args.key(1));
    } else {
      List<Key> picked = set.pick((int) count, ThreadLocalRandom.current());
      writeEach(picked, reply);
      Membership.remove(session.db(), args.key(1), picked);
    }
  }

  private static void move(Session session, Request args, Replies reply) {
    SetValue source = set(session, args, 1);
    if (source.size() > 0) {
      set(session, args, 2);
    }
    List<Key> member = List.of(args.key(3));
    boolean isThere = source.contains(member.get(0));
    if (isThere && !args.key(1).equals(args.key(2))) {
      Membership.remove(session.db(), args.key(1), member);
      Membership.add(session.db(), args.key(2), member);
    }
    reply.integer(isThere);
  }

  private static void contains(Session session, Request args, Replies reply) {
    reply.integer(set(session, args, 1).contains(args.key(2)));
  }

  private static void containsEach(Session session, Request args, Replies reply) {
    SetValue set = set(session, args, 1);
    reply.array(args.count() - 2);
    members(args).forEach(member -> reply.integer(set.contains(member)));
  }

  private static void sample(Session session, Request args, Replies reply) {
    if (args.count() > 3) {
      throw ErrorReply.syntax();
    }
    long count = args.count() == 2 ? 1 : args.integer(2);
    if (count == Long.MIN_VALUE) {
      throw new ErrorReply(
          "ERR value is out of range, value must between -%s and %<s".formatted(Long.MAX_VALUE));
    }
    SetValue set = set(session, args, 1);
    var random = ThreadLocalRandom.current();
    if (args.count() == 2) {
      reply.bulk(set.size() == 0 ? null : set.pick(random).toBytes());
    } else if (count >= set.size() || set.size() == 0) {
      reply.array(set.size());
      writeEach(set, reply);
    } else if (count >= 0) {
      reply.array((int) count);
      writeEach(set.pick((int) count, random), reply);
    } else if (-count > Math.min(Integer.MAX_VALUE, Heap.clientBytes()) / LEAST_REPLY_BYTES) {
      throw new ErrorReply("ERR value is out of range, since no reply could hold so many members");
    } else {
      reply.array((int) -count);
      for (long i = count; i < 0 && !reply.hasOverflowed(); i++) {
        reply.bulk(set.pick(random).toBytes());
      }
    }
  }

  private static void scan(Session session, Request args, Replies reply) {
    long cursor = ScanOptions.cursor(args, 2);
    SetValue set = set(session, args, 1);
    List<byte[]> members = new ArrayList<>();
    long next = 0;
    if (set.size() > 0) {
      var options = ScanOptions.of(args, 3, false);
      next = set.scan(cursor, options.count(), member -> members.add(member.toBytes()));
      members.removeIf(member -> !options.matches(member));
    }
    ScanOptions.reply(next, members, reply);
  }

  private static void countCommon(Session session, Request args, Replies reply) {
    long keys = atLeast(1, args, 1, "ERR numkeys should be greater than 0");
    if (keys > args.count() - 2) {
      throw new ErrorReply("ERR Number of keys can't be greater than number of args");
    }
    int end = 2 + (int) keys;
    long limit = 0;
    for (int i = end; i < args.count(); i += 2) {
      if (!args.is(i, "limit") || i + 1 == args.count()) {
        throw ErrorReply.syntax();
      }
      limit = atLeast(0, args, i + 1, "ERR LIMIT can't be negative");
    }
    List<SetValue> sets = sets(session, args, 2, end);
    reply.integer(SetOperation.countCommon(sets, limit == 0 ? Long.MAX_VALUE : limit));
  }

  private static Command combine(SetOperation operation) {
    return Command.read(
            operation.name().toLowerCase(Locale.ROOT),
            -2,
            (s, args, reply) ->
                write(SetChanges.combine(operation, sets(s, args, 1, args.count())), reply))
        .withKeys(Keys.ALL);
  }

  private static Command store(SetOperation operation) {
    return Command.grow(
            operation.name().toLowerCase(Locale.ROOT) + "store",
            -3,
            (session, args, reply) -> {
              var change = new SetChanges.Store(operation, Sources.of(args, 2, args.count()));
              change.apply(session.db(), args.key(1));
              // Only now is the result's size known. A refusal undoes it.
              session.requireRoom(0);
              reply.integer(set(session, args, 1).size());
            })
        .withKeys(Keys.ALL);
  }

  private static SetValue set(Session session, Request args, int index) {
    return SetChanges.setOf(session.db().get(args.key(index)));
  }

  private static List<SetValue> sets(Session session, Request args, int from, int to) {
    return IntStream.range(from, to).mapToObj(index -> set(session, args, index)).toList();
  }

  /** The arguments after the key. */
  private static List<Key> members(Request args) {
    return new AbstractList<>() {
      @Override
      public Key get(int index) {
        return args.key(2 + index);
      }

      @Override
      public int size() {
        return args.count() - 2;
      }
    };
  }

  private static long atLeast(long least, Request args, int index, String error) {
    long number = args.integer(index, error);
    if (number < least) {
      throw new ErrorReply(error);
    }
    return number;
  }

  private static void write(SetValue set, Replies reply) {
    reply.set(set.size());
    writeEach(set, reply);
  }

  private static void writeEach(Iterable<Key> members, Replies reply) {
    members.forEach(member -> reply.bulk(member.toBytes()));
  }
}
