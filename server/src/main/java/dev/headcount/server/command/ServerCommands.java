package dev.headcount.server.command;

import dev.headcount.server.command.Command.Kind;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import java.util.List;

/** Commands that save or stop the server, and those that test harnesses send to reset it. */
final class ServerCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.of(
              Kind.SERVER,
              "save",
              1,
              (s, args, reply) ->
                  s.replyWhenDone(s.engine.storage.save(), none -> reply.ok(), () -> {})),
          saveInBackground("bgsave", "Background saving started"),
          saveInBackground("bgrewriteaof", "Background append only file rewriting started"),
          Command.of(
              Kind.SERVER,
              "lastsave",
              1,
              (s, args, reply) -> reply.integer(s.engine.storage.lastSave())),
          Command.of(Kind.SERVER, "shutdown", -1, ServerCommands::shutdown),
          Command.of(Kind.SERVER, "time", 1, ServerCommands::time),
          Command.of(Kind.SERVER, "function", -2, ServerCommands::functions));

  private ServerCommands() {}

  private static Command saveInBackground(String name, String status) {
    return Command.of(
        Kind.SERVER,
        name,
        -1,
        (session, args, reply) -> {
          requireOptions(args, "schedule");
          var unused = session.engine.storage.save();
          reply.status(status);
        });
  }

  /**
   * The log has every change, so SAVE and NOSAVE come to the same. As in Redis, nothing replies.
   */
  private static void shutdown(Session session, Request args, Replies reply) {
    requireOptions(args, "nosave|save|now|force");
    session.closeAfterReplies();
    session.engine.shutdown.run();
  }

  private static void time(Session session, Request args, Replies reply) {
    reply.array(2);
    reply.bulk(Long.toString(session.now() / 1000));
    reply.bulk(Long.toString(session.now() % 1000 * 1000));
  }

  /** There are never any functions, so flushing them succeeds. */
  private static void functions(Session session, Request args, Replies reply) {
    if (args.word(1).equals("kill")) {
      throw new ErrorReply("NOTBUSY No scripts in execution right now.");
    }
    if (!args.word(1).equals("flush")) {
      throw Refusals.lacking("functions");
    }
    Refusals.requireFlushMode(args, 2);
    reply.ok();
  }

  private static void requireOptions(Request args, String allowed) {
    for (int i = 1; i < args.count(); i++) {
      if (!args.word(i).matches(allowed)) {
        throw ErrorReply.syntax();
      }
    }
  }
}
