package dev.headcount.server.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.server.command.Command;
import dev.headcount.server.command.Command.Kind;
import dev.headcount.server.command.Engine;
import dev.headcount.server.command.Refusals;
import dev.headcount.server.command.Session;
import dev.headcount.server.config.Heap;
import dev.headcount.server.keyspace.Uncommitted;
import dev.headcount.server.lua.Arguments;
import dev.headcount.server.lua.Stopped;
import dev.headcount.server.lua.Strings;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.protocol.RequestBuilder;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaValue;

/** The commands of one running script, which it sends as a client of its own. */
final class Calls implements AutoCloseable {
  /** Of the commands that touch no key, those that neither wait nor act on a connection. */
  private static final Set<String> ALLOWED_WITHOUT_KEYS =
      Set.of("ping", "echo", "time", "select", "publish", "pubsub", "lastsave", "command");

  /** About what an edit or a message takes until the commit, besides its arguments. */
  private static final int PENDING_BYTES = 200;

  private static final long MAX_HELD_BYTES = Heap.undoBytes();

  private static final int STEPS_PER_CALL = 32;
  private static final int BYTES_PER_STEP = 64;

  private final Engine engine;
  private final Session session;
  private final RequestBuilder builder;
  private final boolean isReadOnly;

  /** Once it has begun to write, a script is not cut in half by the memory limit. */
  private boolean mayStretch;

  Calls(Session caller, RequestBuilder builder, boolean isReadOnly, boolean mayStretch) {
    engine = caller.engine();
    session = caller.forScript();
    this.builder = builder;
    this.isReadOnly = isReadOnly;
    this.mayStretch = mayStretch;
  }

  int protocol() {
    return session.replies().protocol();
  }

  void setProtocol(int protocol) {
    session.replies().setProtocol(protocol);
  }

  /** Runs a command, and returns its reply, or its error as a table. */
  LuaValue call(Arguments args) {
    args.budget().work(STEPS_PER_CALL);
    try {
      String refusal = encode(args);
      if (refusal == null && (refusal = run()) != null) {
        engine.countRefusal(session, builder.request(), "ERR " + refusal);
      }
      return refusal == null
          ? new ReplyReader(session.replies(), args.budget()).read()
          : refuse(args, refusal);
    } catch (RuntimeException e) {
      // A command that failed halfway must be undone, and not caught by the script.
      throw new Stopped(e);
    } finally {
      builder.clear();
      session.replies().skip(session.replies().size());
    }
  }

  @Override
  public void close() {
    session.replies().release();
  }

  private static LuaValue refuse(Arguments args, String refusal) {
    args.budget().hold(PENDING_BYTES);
    return Fields.error("ERR " + refusal);
  }

  /** Writes the request, or returns what is wrong with it. */
  private @Nullable String encode(Arguments args) {
    int count = args.count();
    if (count == 0) {
      return "Please specify at least one argument for this redis lib call";
    }
    for (int i = 1; i <= count; i++) {
      LuaValue value = args.get(i);
      if (!value.isstring()) {
        return "Lua redis lib command arguments must be strings or integers";
      }
      LuaString part =
          value instanceof LuaString string
              ? string
              : Strings.of(Decimals.shortest(value.todouble()));
      args.budget().work(part.m_length / BYTES_PER_STEP);
      requireMemory(builder.add(part.m_bytes, part.m_offset, part.m_length));
    }
    return null;
  }

  /** Runs the request, or returns why scripts may not. */
  private @Nullable String run() {
    Request request = builder.request();
    Command command = engine.find(request);
    if (command == null) {
      String refusal = Refusals.of(request).text().substring("ERR ".length());
      return refusal.startsWith("unknown") ? "Unknown Redis command called from script" : refusal;
    }
    if (!command.takes(request.count())) {
      return "Wrong number of args calling Redis command from script";
    }
    if (!isAllowed(command)) {
      return "This Redis command is not allowed from script";
    }
    boolean publishes = command.name().equals("publish");
    if (isReadOnly && (publishes || command.kind().writes())) {
      return "Write commands are not allowed from read-only scripts.";
    }
    Uncommitted uncommitted = engine.keyspace().uncommitted();
    int before = uncommitted.size();
    engine.call(session, command, request, mayStretch);
    int edits = uncommitted.size() - before;
    mayStretch |= edits > 0 && command.kind().writes();
    if (edits > 0 || publishes) {
      uncommitted.hold(request.size() + (long) PENDING_BYTES * Math.max(1, edits));
      requireMemory(uncommitted.heldBytes() <= MAX_HELD_BYTES);
    }
    Replies reply = session.replies();
    // A command that asks for much at once is still refused, and then none of the script stands.
    requireMemory(!reply.hasOverflowed() && !(mayStretch && isOutOfMemory(reply)));
    return null;
  }

  private static boolean isAllowed(Command command) {
    return command.kind() == Kind.READ
        ? !command.name().startsWith("eval")
        : command.kind().writes() || ALLOWED_WITHOUT_KEYS.contains(command.name());
  }

  private static boolean isOutOfMemory(Replies reply) {
    return reply.array()[reply.head()] == '-'
        && new String(reply.array(), reply.head(), reply.size(), ISO_8859_1).startsWith("-OOM ");
  }

  private static void requireMemory(boolean isLeft) {
    if (!isLeft) {
      throw new ErrorReply("OOM undone, because the script's commands ran out of memory");
    }
  }
}
