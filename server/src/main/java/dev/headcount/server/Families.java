package dev.headcount.server;

import dev.headcount.server.command.Command;
import dev.headcount.server.command.CoreCommands;
import dev.headcount.server.command.data.DataCommands;
import dev.headcount.server.command.filter.FilterCommands;
import dev.headcount.server.monitoring.Info;
import dev.headcount.server.monitoring.LatencyCommands;
import dev.headcount.server.script.ScriptCommands;
import java.util.ArrayList;
import java.util.List;

/** The one list of the commands that the server offers. */
public final class Families {
  private Families() {}

  /** A new list for each server, so that a family may keep state of its own. */
  public static List<Command> commands() {
    List<Command> all = new ArrayList<>(CoreCommands.all());
    all.addAll(DataCommands.all());
    all.addAll(FilterCommands.all());
    var scripts = new ScriptCommands();
    all.addAll(scripts.commands());
    all.add(new Info(scripts::status).command());
    all.addAll(LatencyCommands.COMMANDS);
    return all;
  }
}
