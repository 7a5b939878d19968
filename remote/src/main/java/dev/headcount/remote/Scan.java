package dev.headcount.remote;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Protocol.Command;

/** Walks the keys of the selected database, a page at a time. A key may come more than once. */
final class Scan {
  private static final int PAGE_KEYS = 1000;
  private static final String START_AND_END = "0";

  private Scan() {}

  /** Takes one page of keys. */
  interface Visitor {
    void visit(List<byte[]> keys) throws IOException;
  }

  static void pages(Link link, String pattern, Visitor visitor) throws IOException {
    String cursor = START_AND_END;
    do {
      List<Reply> page =
          link.call(Command.SCAN, cursor, "MATCH", pattern, "COUNT", PAGE_KEYS).elements();
      cursor = page.get(0).text();
      var keys = new ArrayList<byte[]>();
      for (Reply key : page.get(1).elements()) {
        keys.add(key.bytes());
      }
      visitor.visit(keys);
    } while (!cursor.equals(START_AND_END));
  }
}
