package dev.headcount.server.command;

import dev.headcount.server.command.Command.Keys;
import dev.headcount.server.command.Filters.Bloom;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Key;
import dev.headcount.server.keyspace.Operation;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.sketch.BloomChunks;
import dev.headcount.sketch.BloomFilter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** The BF commands that carry one filter's items to another, on this server or elsewhere. */
final class BloomCopyCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.grow("bf.merge", -3, BloomCopyCommands::merge).withKeys(Keys.ALL),
          Command.read("bf.scandump", 3, BloomCopyCommands::dump),
          Command.grow("bf.loadchunk", 4, BloomCopyCommands::load));

  /** The {@link Filters#names} of the sources. */
  private static final Operation MERGE = new Operation(35, BloomCopyCommands::applyMerge);

  /** A first chunk. */
  private static final Operation START = new Operation(36, BloomCopyCommands::applyStart);

  /** A later chunk. */
  private static final Operation LOAD = new Operation(37, BloomCopyCommands::applyLoad);

  static final List<Operation> OPERATIONS = List.of(MERGE, START, LOAD);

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
    byte[] names = Filters.names(args, 2, args.count());
    Filters.apply("ERR ", MERGE, session.db(), key, names);
    reply.ok();
  }

  private static void applyMerge(Database db, Key key, byte[] names) {
    List<BloomFilter> sources =
        Filters.named(db, ByteBuffer.wrap(names), Bloom.class).stream().map(Bloom::filter).toList();
    Bloom union = db.get(key) instanceof Bloom held ? held : new Bloom(sources.get(0).copy());
    db.beginEdit(key);
    union.filter().mergeAll(sources);
    db.replace(key, union);
    db.endEdit(key, MERGE, names);
    db.countWork(union.memoryBytes() * sources.size());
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
      applyStart(session.db(), key, chunk);
    } else {
      BloomCommands.require(session, key);
      Filters.apply("ERR ", LOAD, session.db(), key, chunk);
    }
    reply.ok();
  }

  private static void applyStart(Database db, Key key, byte[] chunk) {
    var value = new Bloom(BloomChunks.start(chunk));
    db.beginEdit(key);
    db.replace(key, value);
    db.endEdit(key, START, chunk);
  }

  private static void applyLoad(Database db, Key key, byte[] chunk) {
    BloomFilter filter = Filters.existing(db, key, Bloom.class).filter();
    db.beginEdit(key);
    BloomChunks.load(filter, chunk);
    db.endEdit(key, LOAD, chunk);
  }
}
