package dev.headcount.bench.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Funnels;
import dev.headcount.sketch.BloomFilter;
import java.util.stream.IntStream;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;

/**
 * Fills one library's Bloom filter and asks it, in a JVM of its own. Filling is no steady state, so
 * it is timed whole rather than by JMH. DataSketches is given its quickest add, which unlike the
 * others does not say whether the value was new.
 *
 * <p>The arguments are the library, {@code integers} or {@code texts}, and the number of values. It
 * prints the nanoseconds of an add, of looking up a member and of looking up a stranger.
 */
public final class BloomOperations {
  static final double ERROR = 0.01;
  private static final int MAX_LOOKUPS = 4_000_000;
  private static final int STEP = 10_000;

  private BloomOperations() {}

  /** Adds or looks up the value with this number. */
  private interface Operation {
    boolean apply(int number);
  }

  private record Filter(Operation add, Operation contains) {}

  public static void main(String[] args) {
    int values = Integer.parseInt(args[2]);
    int lookups = Math.min(values, MAX_LOOKUPS);
    String[] texts =
        IntStream.range(0, args[1].equals("texts") ? values + lookups : 0)
            .mapToObj(number -> "https://example.org/items/" + number)
            .toArray(String[]::new);
    double add = Double.MAX_VALUE;
    double member = Double.MAX_VALUE;
    double stranger = Double.MAX_VALUE;
    for (int round = 0; round < (values > MAX_LOOKUPS ? 1 : 5); round++) {
      Filter filter = texts.length == 0 ? ofIntegers(args[0], values) : of(args[0], values, texts);
      add = Math.min(add, nanos(filter.add, 0, values, 1 - 2 * ERROR, 1));
      member = Math.min(member, nanos(filter.contains, 0, lookups, 1, 1));
      stranger = Math.min(stranger, nanos(filter.contains, values, lookups, 0, 2 * ERROR));
    }
    System.out.println(add + " " + member + " " + stranger);
  }

  /** Times an operation, and checks what share of its answers was true. */
  private static double nanos(Operation operation, int from, int count, double min, double max) {
    long start = System.nanoTime();
    int yes = 0;
    for (int at = from; at < from + count; at += STEP) {
      yes += step(operation, at);
    }
    double nanos = (double) (System.nanoTime() - start) / count;
    if (yes < min * count || yes > max * count) {
      throw new IllegalStateException(yes + " of " + count + " answers were true");
    }
    return nanos;
  }

  private static int step(Operation operation, int from) {
    int yes = 0;
    for (int number = from; number < from + STEP; number++) {
      yes += operation.apply(number) ? 1 : 0;
    }
    return yes;
  }

  private static Filter ofIntegers(String library, int values) {
    switch (library) {
      case "Guava" -> {
        var filter = com.google.common.hash.BloomFilter.create(Funnels.longFunnel(), values, ERROR);
        return new Filter(n -> filter.put((long) n), n -> filter.mightContain((long) n));
      }
      case "DataSketches" -> {
        var filter = BloomFilterBuilder.createByAccuracy(values, ERROR);
        return new Filter(
            n -> {
              filter.update((long) n);
              return true;
            },
            n -> filter.query((long) n));
      }
      default -> {
        var filter = BloomFilter.create(values, ERROR);
        return new Filter(n -> filter.add(n), n -> filter.mightContain(n));
      }
    }
  }

  private static Filter of(String library, int values, String[] texts) {
    switch (library) {
      case "Guava" -> {
        var filter =
            com.google.common.hash.BloomFilter.create(Funnels.stringFunnel(UTF_8), values, ERROR);
        return new Filter(n -> filter.put(texts[n]), n -> filter.mightContain(texts[n]));
      }
      case "DataSketches" -> {
        var filter = BloomFilterBuilder.createByAccuracy(values, ERROR);
        return new Filter(
            n -> {
              filter.update(texts[n]);
              return true;
            },
            n -> filter.query(texts[n]));
      }
      default -> {
        var filter = BloomFilter.create(values, ERROR);
        return new Filter(n -> filter.add(texts[n]), n -> filter.mightContain(texts[n]));
      }
    }
  }
}
