package dev.headcount.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded commands, right and wrong, on a few keys, whose replies do not depend on the time. */
final class RandomCommands {
  static final List<String> KEYS =
      List.of("a", "b", "c", "d", "e", "f\0\r\n\u00ff", "", "a-key-of-more-than-16-bytes");

  /** K is a key, E some elements, V a value, N a number, T a far time, and (x|y) one of those. */
  private static final List<String> SKETCHES =
      List.of(
          "PFADD K E",
          "pfadd K E",
          "PFADD K E",
          "PFADD K",
          "PFCOUNT K",
          "PFCOUNT K",
          "PFCOUNT K K K",
          "PFMERGE K K K",
          "PFMERGE K K",
          "PFMERGE K",
          "PFDEBUG ENCODING K",
          "GETRANGE K 0 15",
          "DEL K");

  private static final List<String> OTHERS =
      List.of(
          "GET K",
          "GET K",
          "MGET K K",
          "SET K V",
          "SET K V (NX|XX|GET|KEEPTTL|nonsense) (GET|NX|KEEPTTL)",
          "SET K V (EXAT|PXAT) (T|0|1|x) (GET|XX|KEEPTTL|EX)",
          "SET K V (IFEQ|IFNE) V",
          "SETNX K V",
          "GETSET K V",
          "(SETEX|PSETEX) K (0|-1|x|9223372036854775807) V",
          "MSET K V K V",
          "MSETNX K V K V",
          "MSET K V K",
          "GETDEL K",
          "GETEX K (PERSIST|EX|KEEPTTL)",
          "GETEX K (EXAT|PXAT) (T|0|1)",
          "STRLEN K",
          "(GETRANGE|SUBSTR) K N N",
          "APPEND s V",
          "SETRANGE s (0|3|40|-1|x|536870912) V",
          "(GET|STRLEN|DEL|INCR|PFCOUNT) s",
          "GETRANGE s N N",
          "SETRANGE K (0|4|5|8) (H|x)",
          "(INCR|DECR) K",
          "(INCRBY|DECRBY) K N",
          "INCRBYFLOAT n (0.5|-2.25|1e3|x)",
          "(DEL|UNLINK|EXISTS|TOUCH) K K",
          "TYPE K",
          "(RENAME|RENAMENX|COPY) K K",
          "COPY K K (REPLACE|DB|x)",
          "COPY K K DB (0|1|16) REPLACE",
          "MOVE K (0|1|16)",
          "DBSIZE",
          "SELECT (0|0|1|16|-1)",
          "(EXPIREAT|PEXPIREAT) K (T|T|1|-5|x)",
          "(EXPIREAT|PEXPIREAT) K T (NX|XX|GT|LT|x)",
          "PEXPIREAT K T (NX|XX|GT) (LT|XX)",
          "(EXPIRE|PEXPIRE) K (0|-1|9223372036854775807)",
          "PERSIST K",
          "(EXPIRETIME|PEXPIRETIME) K",
          "(TTL|PTTL) missing",
          "PFDEBUG (TODENSE|ENCODING|nonsense) K",
          "CONFIG SET hll-sparse-max-bytes (0|30|200|3000|3000|3000|20000)",
          "PING",
          "(PING|ECHO) V",
          "(GET|PFADD|PFCOUNT|SET|EXPIRE|nonsense)",
          "nonsense K V",
          "(MULTI|EXEC|EXEC|EXEC|DISCARD|UNWATCH)",
          "(MULTI|EXEC|EXEC)",
          "WATCH s n",
          "KEYS (a|[e-e]|?-key*s|\\c|nothing*)");

  private static final List<String> NUMBERS =
      List.of(
          "0",
          "1",
          "-1",
          "7",
          "-7",
          "15",
          "100",
          "-100000",
          "007",
          "+1",
          "-0",
          "1.5",
          "",
          " 1",
          "9223372036854775807",
          "-9223372036854775808",
          "9223372036854775808");

  private final Random random;

  RandomCommands(long seed) {
    random = new Random(seed);
  }

  Object[] next() {
    List<Object> parts = new ArrayList<>();
    for (String token : pick(random.nextBoolean() ? SKETCHES : OTHERS).split(" ", -1)) {
      String choice =
          token.startsWith("(") ? pick(List.of(token.replaceAll("[()]", "").split("\\|"))) : token;
      switch (choice) {
        case "K" -> parts.add(pick(KEYS));
        case "N" -> parts.add(pick(NUMBERS));
        case "V" ->
            parts.add(random.nextBoolean() ? pick(NUMBERS) : "text\r\n" + random.nextInt(3));
        case "T" -> parts.add(4_000_000_000_000L + random.nextInt(3) * 700L);
        case "E" ->
            random.ints((long) Math.pow(1500, random.nextDouble()), 0, 30_000).forEach(parts::add);
        default -> parts.add(choice);
      }
    }
    return parts.toArray();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
