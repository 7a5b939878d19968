package dev.headcount.server.command.data;

import dev.headcount.rdb.Payload;
import dev.headcount.rdb.RdbValue;
import dev.headcount.server.change.RdbValues;
import dev.headcount.server.change.SetChanges.Membership;
import dev.headcount.server.command.Command;
import dev.headcount.server.command.Refusals;
import dev.headcount.server.command.Session;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Members;
import dev.headcount.server.value.Value;
import java.io.IOException;
import java.util.List;

/** DUMP and RESTORE, for strings and sets. */
final class DumpCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.read("dump", 2, DumpCommands::dump),
          Command.grow("restore", -4, DumpCommands::restore),
          Command.grow("restore-asking", -4, DumpCommands::restore));

  private static final String BAD_FORMAT = "ERR Bad data format";

  private DumpCommands() {}

  private static void dump(Session session, Request args, Replies reply) {
    Value value = session.db().get(args.key(1));
    if (value != null && !value.suitsRedis()) {
      throw Refusals.lacking("DUMP of the type " + value.type().name());
    }
    reply.bulk(value == null ? null : Payload.write(RdbValues.of(value.type(), value.toBytes())));
  }

  private static void restore(Session session, Request args, Replies reply) {
    boolean replaces = false;
    Expiry spelling = Expiry.PX;
    for (int i = 4; i < args.count(); i++) {
      String word = args.word(i);
      if (word.equals("replace")) {
        replaces = true;
      } else if (word.equals("absttl")) {
        spelling = Expiry.PXAT;
      } else if ((word.equals("idletime") || word.equals("freq")) && i + 1 < args.count()) {
        // These steer eviction, and no key is ever evicted.
        args.integer(++i);
      } else {
        throw ErrorReply.syntax();
      }
    }
    Key key = args.key(1);
    if (!replaces && session.db().get(key) != null) {
      throw new ErrorReply("BUSYKEY Target key name already exists.");
    }
    long ttl = args.integer(2);
    if (ttl < 0) {
      throw new ErrorReply("ERR Invalid TTL value, must be >= 0");
    }
    long expiry = ttl == 0 ? Database.NEVER : spelling.read(session, args, 2);
    RdbValue value = read(session, args.bytes(3));
    if (value instanceof RdbValue.Text text) {
      StringCommands.store(session, key, text.bytes(), expiry);
    } else if (value instanceof RdbValue.Members set) {
      restoreSet(session, key, Members.ofArrays(set.members()), expiry);
    } else {
      throw Refusals.lacking("RESTORE of anything but a string or a set");
    }
    reply.ok();
  }

  private static void restoreSet(Session session, Key key, Members members, long expiry) {
    session.db().delete(key);
    if (Membership.add(session.db(), key, members) < members.size()) {
      throw new ErrorReply(BAD_FORMAT);
    }
    session.requireRoom(0);
    if (expiry != Database.NEVER) {
      Expiry.apply(session, key, expiry);
    }
  }

  private static RdbValue read(Session session, byte[] payload) {
    if (!Payload.isIntact(payload)) {
      throw new ErrorReply("ERR DUMP payload version or checksum are wrong");
    }
    try {
      return Payload.read(payload, session::requireRoom);
    } catch (IOException e) {
      throw new ErrorReply(BAD_FORMAT);
    }
  }
}
