package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.headcount.input.Source;
import dev.headcount.sketch.Estimate;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.testkit.Golden;
import dev.headcount.visitors.store.VisitorStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A store of format 2 with all that the format has: sketches and lists, several writers, "(other)",
 * a draft and a withdrawn one, a checkpoint, and a forgotten dimension.
 */
class GoldenStoreTest extends LogFixture {
  /** Long enough for a checkpoint, with 1,000 people. */
  private static final String LOG = lines(0, 1000).replace("Firefox", "Firefox" + " ".repeat(1000));

  /** A robot asks for more pages than a day keeps, and one more client only for a style. */
  private static final String OTHER_LOG =
      IntStream.range(0, 2010)
              .mapToObj(n -> line("192.0.2.1", "/" + n, 200, "http://own.example/", "A bot"))
              .collect(Collectors.joining())
          + line("192.0.2.2", "/a.css", 200, "http://own.example/", "Firefox")
          + line("198.18.0.0", "/?utm_source=mail&utm_campaign=spring", 200, "-", "Firefox");

  /** It was read twice, and ended within a row each time. */
  private static final String EVENTS = "time,ip,tier\n2025-03-04,ann,free\n2025-03-04,bo,pa";

  @BeforeEach
  void openGolden() throws IOException {
    byte[] packed = Golden.bytes("store-2-merged.db.gz", this::makeGolden);
    Files.copy(new GZIPInputStream(new ByteArrayInputStream(packed)), folder.resolve("golden.db"));
    store = closing(VisitorStore.open(folder.resolve("golden.db")));
  }

  @Test
  void everyFigureIsAsItWasAlsoAfterAMerge() throws IOException {
    assertWhole(store);
    VisitorStore central = open("central.db", "Europe/Berlin");
    assertThat(merge(central, store)).isEqualTo(3014);
    assertWhole(central);
    assertThat(merge(store, central)).isZero();
  }

  @Test
  void itsFilesGoOnFromWhereTheyWere() throws IOException {
    assertThat(pipe(OTHER_LOG)).isZero();
    assertThat(pipe(LOG + lines(1000, 1005))).isEqualTo(5);
    assertThat(ingest(append("events.csv", EVENTS + "id\n2025-03-04,cy,paid\n")).hits())
        .isEqualTo(1);
    assertThat(top(store, "plan")).containsExactly(entry("paid", 2L), entry("free", 1L));
  }

  @Test
  void itsCheckpointVouchesForItsLongLog() throws Exception {
    execute("golden.db", "DELETE FROM bookmarks");
    assertThat(ingest(append("access.log", LOG)).hits()).isZero();
  }

  private static void assertWhole(VisitorStore tested) throws IOException {
    assertThat(tested.zone()).isEqualTo(ZoneId.of("Europe/Berlin"));
    var clients = HyperLogLog.create();
    LOG.lines().forEach(line -> clients.add(line.substring(0, line.indexOf(' '))));
    assertThat(with(tested, "page", "/").people()).isEqualTo(clients);

    Audience all = tested.read(visits -> visits.total(ALWAYS));
    assertThat(all.hits()).hasValue(3014);
    clients.addAll(List.of("ann", "bo"));
    assertThat(all.people()).isEqualTo(clients);
    clients.add("192.0.2.2");
    assertThat(all.nonBots()).isEqualTo(clients);
    clients.add("192.0.2.1");
    assertThat(all.everyone()).isEqualTo(clients);

    // The other log kept 2,000 of its pages, and lost its one hit of "/" with the rest.
    assertThat(top(tested, "page")).hasSize(2002).containsEntry("(other)", 2L);
    assertThat(with(tested, "page", "/0").visitors(0.95)).isEqualTo(new Estimate(0, 0, 1, false));
    assertThat(top(tested, "channel")).containsOnlyKeys("(direct)", "mail");
    assertThat(top(tested, "plan")).containsExactly(entry("free", 1L), entry("pa", 1L));
    assertThat(tested.sites()).containsExactly("own.example");
    assertThat(tested.<Long>read(visits -> visits.daysWithout("campaign", ALWAYS, null)))
        .isEqualTo(1);
  }

  private static Audience with(VisitorStore tested, String dimension, String value)
      throws IOException {
    return tested.read(visits -> visits.total(ALWAYS, new Filter(dimension, List.of(value))));
  }

  private byte[] makeGolden() {
    try {
      try (VisitorStore made = open("made.db", "Europe/Berlin")) {
        VisitorStore other = open("other.db", "Europe/Berlin");
        ingest(made, Columns.DEFAULT, Source.of(append("made/access.log", LOG)));
        ingest(other, Columns.DEFAULT, Source.of(append("made/other.log", OTHER_LOG)));
        merge(made, other);
        var columns = new Columns("time", List.of("ip"), Map.of("plan", "tier"));
        int cut = EVENTS.indexOf("ee");
        for (String part : List.of(EVENTS.substring(0, cut), EVENTS.substring(cut))) {
          ingest(made, columns, Source.of(append("made/events.csv", part)));
        }
        made.write(transaction -> transaction.forgetDimensions(Set.of("campaign")));
      }
      var packed = new ByteArrayOutputStream();
      try (var out = new GZIPOutputStream(packed)) {
        Files.copy(folder.resolve("made.db"), out);
      }
      return packed.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
