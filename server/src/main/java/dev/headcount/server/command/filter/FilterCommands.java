package dev.headcount.server.command.filter;

import dev.headcount.server.command.Command;
import java.util.List;
import java.util.stream.Stream;

/** The commands of this package. */
public final class FilterCommands {
  private FilterCommands() {}

  public static List<Command> all() {
    return Stream.of(BloomCommands.COMMANDS, BloomCopyCommands.COMMANDS, CountMinCommands.COMMANDS)
        .flatMap(List::stream)
        .toList();
  }
}
