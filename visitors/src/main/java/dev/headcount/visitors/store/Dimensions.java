package dev.headcount.visitors.store;

import dev.headcount.visitors.InvalidRequestException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The names and limits of what visits are broken down by. */
public final class Dimensions {
  public static final String PAGE = "page";
  public static final String CHANNEL = "channel";
  public static final String CAMPAIGN = "campaign";
  public static final String DEVICE = "device";
  public static final String BROWSER = "browser";
  public static final String OS = "os";
  public static final String COUNTRY = "country";
  public static final String HOST = "host";

  /** The hosts whose pages load the site's styles and scripts. It has hits but no visitors. */
  public static final String ASSET_REFERRER = "";

  /** Each hit that has both a page and a channel. Its values are those two, in that order. */
  static final String PAGE_CHANNEL = "page\u001fchannel";

  /** Stands between a page and its channel. No page has it. */
  static final char PAIR_SEPARATOR = '\0';

  /** On any day these may have had no value, so their absence does not show that they were lost. */
  static final List<String> LEAVING_A_TRACE = List.of(PAGE, CHANNEL, CAMPAIGN, PAGE_CHANNEL);

  /** No report lists these. */
  static final List<String> HIDDEN =
      Stream.concat(
              Stream.of(ASSET_REFERRER, PAGE_CHANNEL),
              LEAVING_A_TRACE.stream().map(Dimensions::traceOf))
          .toList();

  /** Stands for the values past {@link #MAX_VALUES_A_DAY}. */
  public static final String OTHER = "(other)";

  /** The value of hits that were read with a dimension and have none. It keeps no visitors. */
  static final String NONE = "";

  /** Beside the built-in ones. */
  private static final int MAX_COUNT = 32;

  public static final int MAX_NAME_LENGTH = 100;

  /** For each dimension. A merge keeps all that its stores had. */
  public static final int MAX_VALUES_A_DAY = 2000;

  private static final int MAX_PAIRS_A_DAY = 20_000;

  /** A longer value is cut. */
  public static final int MAX_VALUE_BYTES = 512;

  private static final Set<String> OFTEN_ABSENT =
      Set.of(PAGE, CHANNEL, CAMPAIGN, ASSET_REFERRER, PAGE_CHANNEL);

  private static final Set<String> OF_CLIENTS = Set.of(DEVICE, BROWSER, OS, COUNTRY, HOST);

  private Dimensions() {}

  /** Fails unless a store that has these dimensions could take a new one of this name. */
  public static void requireRoom(Collection<String> known, String name) {
    if (name.length() > MAX_NAME_LENGTH) {
      throw new InvalidRequestException(
          "a dimension's name has at most " + MAX_NAME_LENGTH + " characters");
    }
    if (!isBuiltIn(name)
        && known.stream().filter(other -> !isBuiltIn(other)).count() >= MAX_COUNT) {
      throw new InvalidRequestException(
          "a store has at most "
              + MAX_COUNT
              + " dimensions beside those of logs; forget one to make room for "
              + name);
    }
  }

  /** Whether a log can have it without being asked. There is always room for these. */
  private static boolean isBuiltIn(String name) {
    return isOftenAbsent(name) || OF_CLIENTS.contains(name) || isHidden(name);
  }

  /** Whether the store keeps the name for its own use. */
  public static boolean isHidden(String name) {
    return HIDDEN.contains(name);
  }

  /**
   * Whether a day may simply have had no value of it. Any other dimension counts all hits that were
   * read with it, if only under {@link #NONE}.
   */
  static boolean isOftenAbsent(String name) {
    return OFTEN_ABSENT.contains(name);
  }

  /** Whether a log has it from no column. */
  public static boolean isOfRequests(String name) {
    return name.equals(PAGE) || name.equals(CHANNEL) || isHidden(name);
  }

  /** The hidden dimension that counts the hits whose values of this one have been forgotten. */
  static String traceOf(String name) {
    return "\u001f" + name;
  }

  static int maxValuesADay(String name) {
    return name.equals(PAGE_CHANNEL) ? MAX_PAIRS_A_DAY : MAX_VALUES_A_DAY;
  }
}
