package dev.headcount.cli.visitors;

import dev.headcount.cli.console.Action;
import dev.headcount.cli.console.Terminal;
import dev.headcount.cli.console.UsageException;
import dev.headcount.input.time.TimeException;
import dev.headcount.visitors.InvalidRequestException;
import java.io.IOException;

/** A {@code visitors} command, for which a request that cannot be meant is bad usage. */
interface VisitorsAction extends Action {
  void perform(Terminal terminal) throws IOException, InterruptedException;

  @Override
  default void run(Terminal terminal) throws IOException, InterruptedException {
    try {
      perform(terminal);
    } catch (InvalidRequestException | TimeException e) {
      throw new UsageException(e);
    }
  }
}
