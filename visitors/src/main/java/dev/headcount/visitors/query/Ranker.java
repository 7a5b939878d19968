package dev.headcount.visitors.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.visitors.Audience;
import dev.headcount.visitors.Visits;
import dev.headcount.visitors.query.Ranking.Choice;
import dev.headcount.visitors.query.Ranking.Entry;
import java.io.IOException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Keeps the best of the values that it is shown. A value whose ceiling is below the last place so
 * far is counted, but its sketches are not merged.
 */
final class Ranker implements Visits.ValueReader {
  private record Place(long figure, Entry entry) {}

  private final Choice choice;
  private final double confidence;
  private final String search;
  private final long places;
  private final TreeSet<Place> best =
      new TreeSet<>(
          Comparator.comparingLong(Place::figure)
              .reversed()
              .thenComparing(place -> place.entry.name().getBytes(UTF_8), Arrays::compareUnsigned));
  private long matches;

  Ranker(Choice choice, double confidence) {
    this.choice = choice;
    this.confidence = confidence;
    search = folded(choice.search());
    places = (long) choice.offset() + choice.limit();
  }

  @Override
  public void accept(Visits.Value value) throws IOException {
    if (!search.isEmpty()
        && !folded(value.name()).contains(search)
        && !choice.also().contains(value.name())) {
      return;
    }
    matches++;
    long last = best.size() < places ? 0 : best.last().figure;
    if (value.mostVisitors() < last) {
      return;
    }
    Audience audience = value.audience();
    if (audience.sketch(choice.measure()).estimate(confidence).value() >= last) {
      Count count = Count.of(audience, confidence);
      long figure = Objects.requireNonNull(count.get(choice.measure())).value();
      best.add(new Place(figure, new Entry(value.name(), count)));
      if (best.size() > places) {
        best.pollLast();
      }
    }
  }

  Ranking toRanking(Scope scope) {
    List<Entry> listed = best.stream().skip(choice.offset()).map(Place::entry).toList();
    return new Ranking(scope, choice, matches, listed);
  }

  private static String folded(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }
}
