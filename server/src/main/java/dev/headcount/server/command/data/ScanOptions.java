package dev.headcount.server.command.data;

import dev.headcount.server.keyspace.Glob;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of {@code SCAN} and {@code SSCAN}, which share their cursors and replies too. */
record ScanOptions(@Nullable Glob glob, @Nullable String type, long count) {
  static ScanOptions of(Request args, int first, boolean takesType) {
    Glob glob = null;
    String type = null;
    long count = 10;
    for (int i = first; i < args.count(); i += 2) {
      switch (i + 1 < args.count() ? args.word(i) : "") {
        case "match" -> glob = new Glob(args.bytes(i + 1));
        case "type" -> type = args.word(i + 1);
        case "count" -> count = args.integer(i + 1);
        default -> throw ErrorReply.syntax();
      }
      if (count < 1 || (type != null && !takesType)) {
        throw ErrorReply.syntax();
      }
    }
    return new ScanOptions(glob, type, count);
  }

  static long cursor(Request args, int index) {
    try {
      return Long.parseUnsignedLong(args.excerpt(index));
    } catch (NumberFormatException e) {
      throw new ErrorReply("ERR invalid cursor");
    }
  }

  static void reply(long next, List<byte[]> names, Replies reply) {
    reply.array(2);
    reply.bulk(Long.toString(next));
    reply.array(names.size());
    names.forEach(reply::bulk);
  }

  boolean matches(byte[] name) {
    return glob == null || glob.matches(name);
  }
}
