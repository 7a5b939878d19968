package dev.headcount.server.command;

import dev.headcount.server.command.Command.Kind;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Commands that describe a key's size, and the commands themselves. */
final class InfoCommands {
  static final List<Command> COMMANDS =
      List.of(
          Command.of(Kind.READ, "memory", -2, InfoCommands::memory),
          Command.of(Kind.SERVER, "command", -1, InfoCommands::command));

  private InfoCommands() {}

  private static void memory(Session session, Request args, Replies reply) {
    if (!args.word(1).equals("usage")) {
      throw Refusals.unknownSubcommand(args);
    }
    Refusals.requireCount(args, 3, 5);
    Value value = session.db().get(args.key(2));
    if (value == null) {
      reply.nil();
    } else {
      reply.integer(Database.memoryBytes(args.key(2), value));
    }
  }

  private static void command(Session session, Request args, Replies reply) {
    CommandTable table = session.engine.commands;
    switch (args.count() == 1 ? "info" : args.word(1)) {
      case "count" -> reply.integer(table.all().size());
      case "list" -> {
        Refusals.requireCount(args, 2, 2);
        reply.array(table.all().size());
        table.all().forEach(command -> reply.bulk(command.name()));
      }
      case "info" -> {
        List<@Nullable Command> asked =
            new ArrayList<>(args.count() <= 2 ? table.all() : List.of());
        IntStream.range(2, args.count()).forEach(i -> asked.add(table.find(args, i)));
        reply.array(asked.size());
        asked.forEach(command -> describe(command, reply));
      }
      // On an error redis-cli falls back on its own help, where an empty reply would leave it none.
      default -> throw Refusals.unknownSubcommand(args);
    }
  }

  private static void describe(@Nullable Command command, Replies reply) {
    if (command == null) {
      reply.nil();
      return;
    }
    List<String> flags =
        switch (command.kind()) {
          case LOGIN -> List.of("no_auth");
          case TRANSACTION, SERVER -> List.of();
          // Clients send what is read-only to replicas, and a script may write.
          case READ -> command.name().matches("eval(sha)?") ? List.of() : List.of("readonly");
          case WRITE -> List.of("write");
          case GROW -> List.of("write", "denyoom");
        };
    reply.array(10);
    reply.bulk(command.name());
    reply.integer(command.arity());
    reply.set(flags.size());
    flags.forEach(reply::status);
    reply.integer(command.keys().first());
    reply.integer(command.keys().last());
    reply.integer(command.keys().step());
    // Access categories, tips, key specifications and subcommands.
    for (int i = 0; i < 4; i++) {
      reply.array(0);
    }
  }
}
