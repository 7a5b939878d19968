package dev.headcount.server.command.filter;

import dev.headcount.server.change.BloomChanges;
import dev.headcount.server.change.Sources;
import dev.headcount.server.command.Command;
import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.command.Session;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import dev.headcount.sketch.BloomFilter;
import dev.headcount.sketch.serving.BloomChunks;
import java.util.List;
import java.util.Optional;

/** The BF commands that carry one filter's items to another, on this server or elsewhere. */
final class BloomCopyCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.grow("bf.merge", -3, BloomCopyCommands::merge).withKeys(Keys.ALL),
          Command.read("bf.scandump", 3, BloomCopyCommands::dump),
          Command.grow("bf.loadchunk", 4, BloomCopyCommands::load));

  private BloomCopyCommands() {}

  private static void merge(Session session, Request args, Replies reply) {
    Key key = args.key(1);
    boolean isNew = BloomCommands.find(session, key) == null;
    for (int i = 2; i < args.count(); i++) {
      BloomFilter source = BloomCommands.require(session, args.key(i));
      if (isNew && i == 2) {
        session.requireRoom(source.memoryBytes());
      }
    }
    var change = new BloomChanges.Merge(Sources.of(args, 2, args.count()));
    Filters.apply("ERR ", change, session.db(), key);
    reply.ok();
  }

  private static void dump(Session session, Request args, Replies reply) {
    BloomFilter filter = BloomCommands.require(session, args.key(1));
    long cursor = args.integer(2);
    Optional<BloomChunks.Chunk> chunk =
        Filters.checked("ERR ", () -> BloomChunks.next(filter, cursor));
    reply.array(2);
    reply.integer(chunk.map(BloomChunks.Chunk::cursor).orElse(0L));
    reply.bulk(chunk.map(BloomChunks.Chunk::bytes).orElse(new byte[0]));
  }

  private static void load(Session session, Request args, Replies reply) {
    Key key = args.key(1);
    byte[] chunk = args.bytes(3);
    if (args.integer(2) == BloomChunks.AFTER_FIRST) {
      long bytes = Filters.checked("ERR ", () -> BloomChunks.memoryBytesFor(chunk));
      if (BloomCommands.find(session, key) != null) {
        throw new ErrorReply("ERR item exists");
      }
      Filters.requireRoom(session, 0, bytes);
      new BloomChanges.Chunk(BloomChanges.Chunk.FIRST, chunk).apply(session.db(), key);
    } else {
      BloomCommands.require(session, key);
      Filters.apply(
          "ERR ", new BloomChanges.Chunk(BloomChanges.Chunk.LATER, chunk), session.db(), key);
    }
    reply.ok();
  }
}
