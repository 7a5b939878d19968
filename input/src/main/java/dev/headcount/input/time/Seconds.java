package dev.headcount.input.time;

import static dev.headcount.input.NumberType.NO_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.input.ColumnFunction;
import dev.headcount.input.LongMemo;
import dev.headcount.input.NumberType;
import dev.headcount.input.NumberType.Kind;
import dev.headcount.input.Range;
import dev.headcount.sketch.ValueHash;
import java.time.ZoneId;

/**
 * Gives each time's second since 1970, and {@link NumberType#NO_VALUE} where there is none. It
 * takes all that {@link Times#parse} does, and a month or an hour as {@link Step} writes it.
 */
final class Seconds implements ColumnFunction {
  private static final long SMALLEST_COUNT = 100_000_000;

  /** Millions of years. Within them, no calendar's arithmetic overflows. */
  private static final long FARTHEST = 1L << 50;

  private final ZoneId zone;
  private final TimeReader times;
  private final Clocks clocks;
  private final LongMemo periods = new LongMemo();

  /** A function that takes a time which names no zone to be in this one. */
  Seconds(ZoneId zone) {
    this.zone = zone;
    times = new TimeReader(zone);
    clocks = new Clocks(zone);
  }

  @Override
  public void ofTexts(byte[] bytes, int[] starts, int[] lengths, int count, long[] results) {
    for (int i = 0; i < count; i++) {
      int start = starts[i];
      int length = lengths[i];
      Step step = Step.ofText(bytes, start, length);
      if (step != null) {
        results[i] = startOf(step, bytes, start, length);
      } else {
        results[i] = length == 0 ? NO_VALUE : times.epochSecond(bytes, start, length);
      }
    }
  }

  @Override
  public boolean takes(NumberType type) {
    return switch (type.kind()) {
      case DATE, INSTANT, LOCAL_TIME -> true;
      case DECIMAL -> type.scale() == 0;
      case FLOAT, DOUBLE -> false;
    };
  }

  /** Counts in two units are out of order, and so are times around a change of the clocks. */
  @Override
  public boolean keepsOrder(Range range) {
    long[] ends = {range.least(), range.greatest()};
    ofNumbers(range.type(), ends, ends.length);
    boolean hasOneUnit =
        range.type().kind() != Kind.DECIMAL
            || (ends[0] <= ends[1] && range.greatest() / 2 < range.least());
    return hasOneUnit && !clocks.changeNear(ends[0]) && !clocks.changeNear(ends[1]);
  }

  @Override
  public void ofNumbers(NumberType type, long[] numbers, int count) {
    if (type.kind() == Kind.DECIMAL) {
      ofCounts(numbers, count);
      return;
    }
    toSeconds(numbers, count, type.kind() == Kind.DATE ? 0 : type.scale());
    for (int i = 0; i < count && type.kind() != Kind.INSTANT; i++) {
      numbers[i] = numbers[i] == NO_VALUE ? NO_VALUE : clocks.epochSecond(numbers[i]);
    }
  }

  Clocks clocks() {
    return clocks;
  }

  /** Each divisor is a constant, which the JIT turns into a multiplication. */
  private static void toSeconds(long[] numbers, int count, int scale) {
    for (int i = 0; i < count; i++) {
      long number = numbers[i];
      long second =
          switch (scale) {
            case 0 -> 86_400 * number;
            case 3 -> Math.max(-FARTHEST, Math.min(FARTHEST, Math.floorDiv(number, 1_000L)));
            case 6 -> Math.floorDiv(number, 1_000_000L);
            default -> Math.floorDiv(number, 1_000_000_000L);
          };
      numbers[i] = number == NO_VALUE ? NO_VALUE : second;
    }
  }

  private static void ofCounts(long[] numbers, int count) {
    for (int i = 0; i < count; i++) {
      if (numbers[i] >= SMALLEST_COUNT) {
        numbers[i] = Times.epochSecond(numbers[i]);
      } else if (numbers[i] != NO_VALUE) {
        throw new TimeException(numbers[i] + " is too small to be a time");
      }
    }
  }

  private long startOf(Step step, byte[] bytes, int start, int length) {
    long key = ValueHash.of(bytes, start, length);
    long second = periods.get(key);
    if (second != LongMemo.ABSENT) {
      return second;
    }
    long period = step.parse(new String(bytes, start, length, UTF_8));
    return periods.put(key, step.start(period).atZone(zone).toEpochSecond());
  }
}
