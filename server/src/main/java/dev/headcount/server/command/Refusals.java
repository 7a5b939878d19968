package dev.headcount.server.command;

import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import java.util.Map;

/**
 * The errors for commands and arguments that the server lacks. A command of Redis's is not called
 * unknown, because Redisson retries an unknown command for ever.
 */
public final class Refusals {
  private static final Map<String, String> FEATURES =
      Map.of(
          "lists",
          "b?[lr]pop|[lr]pushx?|b?lm(ove|pop)|b?rpoplpush|l(index|insert|len|pos|range|rem|set|trim)|sort(_ro)?",
          "hashes",
          "h(del|exists|get.*|incrby.*|keys|len|m[gs]et|p?expire.*|p?ttl|persist|randfield|scan|set.*|strlen|vals)",
          "sorted sets",
          "b?z[a-z]+|geo[a-z_]+",
          "streams",
          "x[a-z]+",
          "bit fields",
          "bitfield(_ro)?",
          "sharded channels",
          "s(un)?subscribe|spublish",
          "functions",
          "fcall(_ro)?");

  private static final String CLUSTER = "cluster|asking|readonly|readwrite";
  private static final String OTHERS =
      "acl|debug|delex|digest|increx|lcs|lolwut|migrate|module|msetex|sentinel|waitaof";

  private Refusals() {}

  public static ErrorReply lacking(String feature) {
    return new ErrorReply("ERR Headcount is a sketch server, and does not support " + feature);
  }

  public static ErrorReply of(Request request) {
    String name = request.word(0);
    for (var feature : FEATURES.entrySet()) {
      if (name.matches(feature.getValue())) {
        return lacking(feature.getKey());
      }
    }
    if (name.matches(CLUSTER)) {
      // Tools such as redis-cli --bigkeys go on only after these very words.
      return new ErrorReply("ERR This instance has cluster support disabled");
    }
    if (name.matches(OTHERS)) {
      return lacking("'" + name + "'");
    }
    var arguments = new StringBuilder();
    for (int i = 1; i < request.count() && arguments.length() < 128; i++) {
      arguments.append('\'').append(request.excerpt(i).split("\0", -1)[0]).append("' ");
    }
    return new ErrorReply(
        "ERR unknown command '"
            + request.excerpt(0)
            + "'"
            + (arguments.isEmpty() ? "" : ", with args beginning with: " + arguments));
  }

  public static ErrorReply unknownSubcommand(Request request) {
    return new ErrorReply(
        "ERR unknown subcommand '" + request.excerpt(1) + "' of '" + request.word(0) + "'");
  }

  /** Checks that a flush has no argument from {@code first} on, but for SYNC or ASYNC. */
  public static void requireFlushMode(Request args, int first) {
    if (args.count() > first + 1 || (args.count() > first && !args.word(first).matches("a?sync"))) {
      throw ErrorReply.syntax();
    }
  }

  /** Checks the length of a request that has a subcommand. */
  public static void requireCount(Request request, int least, int most) {
    if (request.count() < least || request.count() > most) {
      throw ErrorReply.arity(request.word(0) + "|" + request.word(1));
    }
  }
}
