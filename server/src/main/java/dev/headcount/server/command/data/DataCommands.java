package dev.headcount.server.command.data;

import dev.headcount.server.command.Command;
import java.util.List;
import java.util.stream.Stream;

/** The commands of this package. */
public final class DataCommands {
  private DataCommands() {}

  public static List<Command> all() {
    return Stream.of(
            StringCommands.COMMANDS,
            StringEditCommands.COMMANDS,
            BitmapCommands.COMMANDS,
            SetCommands.COMMANDS,
            KeyCommands.COMMANDS,
            ExpiryCommands.COMMANDS,
            DumpCommands.COMMANDS)
        .flatMap(List::stream)
        .toList();
  }
}
