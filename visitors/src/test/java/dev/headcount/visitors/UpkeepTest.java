package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.input.InputSettings;
import dev.headcount.visitors.ingest.Follower;
import dev.headcount.visitors.ingest.Ingest;
import dev.headcount.visitors.upkeep.Upkeep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class UpkeepTest extends LogFixture {
  private final MovingClock clock = new MovingClock(CLOCK.instant());
  private final List<String> notes = new ArrayList<>();

  @Test
  void aLogThatCannotBeReadIsAProblemUntilItCan() throws IOException {
    Upkeep upkeep = upkeep(() -> {});
    Path log = folder.resolve("access.log");
    assertThat(problemsAfter(upkeep, 0)).containsExactly(log + " does not exist; waiting for it");
    Files.createDirectory(log);
    assertThat(problemsAfter(upkeep, 0)).singleElement().asString().contains("not a regular file");
    Files.delete(log);
    append("access.log", lines(0, 5));
    assertThat(problemsAfter(upkeep, 6)).isEmpty();
    assertThat(totals(store).get(1)).isEqualTo(5);

    Files.move(log, folder.resolve("access.log.1"));
    assertThat(problemsAfter(upkeep, 1)).as("in a rotation").isEmpty();
    assertThat(problemsAfter(upkeep, 6)).hasSize(1);
  }

  @Test
  void skippedLinesAreAProblemForAnHour() throws IOException {
    Upkeep upkeep = upkeep(() -> {});
    append("access.log", lines(0, 50) + "junk\n" + lines(50, 60));
    assertThat(problemsAfter(upkeep, 0)).singleElement().asString().contains("skipped 1 record");
    assertThat(problemsAfter(upkeep, 3601)).isEmpty();
  }

  @Test
  void aRetentionThatFailsIsTriedAgainAnHourLater() throws IOException {
    append("access.log", "");
    List<String> failures = new ArrayList<>(List.of("the disk is full"));
    Upkeep upkeep =
        upkeep(
            () -> {
              if (!failures.isEmpty()) {
                throw new IOException(failures.remove(0));
              }
            });
    problemsAfter(upkeep, 0);
    assertThat(problemsAfter(upkeep, 3000))
        .isEqualTo(notes)
        .singleElement()
        .asString()
        .startsWith("the disk is full");
    assertThat(problemsAfter(upkeep, 601)).isEmpty();
  }

  private Upkeep upkeep(Upkeep.Retention retention) {
    var ingest = new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null);
    var follower = new Follower(ingest, folder.resolve("access.log"), clock, notes::add);
    return closing(new Upkeep(List.of(follower), retention, clock, notes::add));
  }

  private List<String> problemsAfter(Upkeep upkeep, int seconds) {
    clock.advance(Duration.ofSeconds(seconds));
    upkeep.poll();
    return upkeep.problems();
  }
}
