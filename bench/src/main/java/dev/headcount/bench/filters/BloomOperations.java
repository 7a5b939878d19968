package dev.headcount.bench.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Funnels;
import dev.headcount.sketch.BloomFilter;
import java.util.Arrays;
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

  /** Of more values than this, the last are timed. */
  private static final int MAX_TIMED = 4_000_000;

  private static final int STEP = 10_000;

  private BloomOperations() {}

  /** Adds or looks up the value with this number. */
  private interface Operation {
    boolean apply(int number);
  }

  /** Applies an operation to {@link #STEP} values, and returns how many answers were true. */
  private interface Step {
    int from(int number);
  }

  private record Filter(Step add, Step contains, boolean isThreadSafe) {
    static Filter of(Operation add, Operation contains, boolean isThreadSafe) {
      return new Filter(from -> step(add, from), from -> step(contains, from), isThreadSafe);
    }
  }

  public static void main(String[] args) {
    int values = Integer.parseInt(args[2]);
    int timed = Math.min(values, MAX_TIMED);
    String[] texts =
        IntStream.range(0, args[1].equals("texts") ? values + timed : 0)
            .mapToObj(number -> "https://example.org/items/" + number)
            .toArray(String[]::new);
    double add = Double.MAX_VALUE;
    double member = Double.MAX_VALUE;
    double stranger = Double.MAX_VALUE;
    for (int round = 0; round < (values > MAX_TIMED ? 1 : 5); round++) {
      Filter filter = texts.length == 0 ? ofIntegers(args[0], values) : of(args[0], values, texts);
      IntStream untimed = IntStream.range(0, (values - timed) / STEP);
      (filter.isThreadSafe ? untimed.parallel() : untimed).forEach(i -> filter.add.from(i * STEP));
      add = Math.min(add, nanos(filter.add, values - timed, timed, 1 - 2 * ERROR, 1));
      member = Math.min(member, nanos(filter.contains, 0, timed, 1, 1));
      stranger = Math.min(stranger, nanos(filter.contains, values, timed, 0, 2 * ERROR));
    }
    System.out.println(add + " " + member + " " + stranger);
  }

  /** Times an operation, and checks what share of its answers was true. */
  private static double nanos(Step step, int from, int count, double min, double max) {
    long start = System.nanoTime();
    int yes = 0;
    for (int at = from; at < from + count; at += STEP) {
      yes += step.from(at);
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
        return Filter.of(n -> filter.put((long) n), n -> filter.mightContain((long) n), true);
      }
      case "DataSketches" -> {
        var filter = BloomFilterBuilder.createByAccuracy(values, ERROR);
        return Filter.of(
            n -> {
              filter.update((long) n);
              return true;
            },
            n -> filter.query((long) n),
            false);
      }
      case "Headcount-arrays" -> {
        return ofArrays(BloomFilter.create(values, ERROR));
      }
      default -> {
        var filter = BloomFilter.create(values, ERROR);
        return Filter.of(n -> filter.add(n), n -> filter.mightContain(n), false);
      }
    }
  }

  private static Filter ofArrays(BloomFilter filter) {
    long[] numbers = new long[STEP];
    Step add =
        from -> {
          Arrays.setAll(numbers, i -> from + i);
          long before = filter.count();
          filter.addAll(numbers);
          return (int) (filter.count() - before);
        };
    Step contains =
        from -> {
          Arrays.setAll(numbers, i -> from + i);
          int yes = 0;
          for (boolean answer : filter.mightContainAll(numbers)) {
            yes += answer ? 1 : 0;
          }
          return yes;
        };
    return new Filter(add, contains, false);
  }

  private static Filter of(String library, int values, String[] texts) {
    switch (library) {
      case "Guava" -> {
        var filter =
            com.google.common.hash.BloomFilter.create(Funnels.stringFunnel(UTF_8), values, ERROR);
        return Filter.of(n -> filter.put(texts[n]), n -> filter.mightContain(texts[n]), true);
      }
      case "DataSketches" -> {
        var filter = BloomFilterBuilder.createByAccuracy(values, ERROR);
        return Filter.of(
            n -> {
              filter.update(texts[n]);
              return true;
            },
            n -> filter.query(texts[n]),
            false);
      }
      default -> {
        var filter = BloomFilter.create(values, ERROR);
        return Filter.of(n -> filter.add(texts[n]), n -> filter.mightContain(texts[n]), false);
      }
    }
  }
}
