package dev.headcount.visitors.query;

import dev.headcount.sketch.Estimate;
import dev.headcount.visitors.Tally;
import java.util.OptionalLong;

/**
 * The figures of one span.
 *
 * @param visitors every client
 * @param withoutBots those that did not declare themselves bots
 * @param hits absent over PFADD keys, which do not keep them
 */
public record Count(Estimate visitors, Estimate withoutBots, OptionalLong hits) {
  static Count of(Tally tally, double confidence) {
    return new Count(tally.visitors(confidence), tally.withoutBots(confidence), tally.hits());
  }
}
