package dev.headcount.server.command;

import java.util.List;
import java.util.stream.Stream;

/** The commands of this package. Other families have packages of their own. */
public final class CoreCommands {
  private CoreCommands() {}

  public static List<Command> all() {
    return Stream.of(
            SketchCommands.COMMANDS,
            EstimateCommands.COMMANDS,
            Transaction.COMMANDS,
            ConnectionCommands.COMMANDS,
            ChannelCommands.COMMANDS,
            ServerCommands.COMMANDS,
            ReplicationCommands.COMMANDS,
            InfoCommands.COMMANDS,
            Monitors.COMMANDS,
            ConfigCommands.COMMANDS)
        .flatMap(List::stream)
        .toList();
  }
}
