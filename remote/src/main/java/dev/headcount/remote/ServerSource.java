package dev.headcount.remote;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;

/** A running server. It gives every key that it holds from the connecting to the reading's end. */
final class ServerSource extends Source {
  private static final String UNREADABLE = "the source's user may not read it";

  private static final int BATCH_SETS = 100;
  private static final int FIRST_PAGE_MEMBERS = 128;

  private final Link link;
  private final String pattern;

  private ServerSource(Link link, String pattern) {
    this.link = link;
    this.pattern = pattern;
  }

  static ServerSource connect(RedisUrl url, String pattern) throws IOException {
    var source = new ServerSource(new Link(url), pattern);
    try {
      source.findDatabases();
      return source;
    } catch (IOException e) {
      source.close();
      throw e;
    }
  }

  @Override
  void requireOneDatabase() {
    if (link.url().database().isEmpty()) {
      throw new IllegalArgumentException(
          "the target's URL names a database, so the source's must too, as in "
              + link.url()
              + "/0");
    }
  }

  @Override
  ServerInfo info(String... sections) throws IOException {
    return ServerInfo.of(link, sections);
  }

  @Override
  void read(Sink sink) throws IOException {
    for (int database : databases) {
      link.select(database);
      Scan.pages(link, pattern, keys -> readPage(database, keys, sink));
    }
    // A replica that began to copy its primary afresh may have emptied itself under the scan.
    info().checkSource();
  }

  @Override
  public void close() throws IOException {
    link.close();
  }

  private void findDatabases() throws IOException {
    ServerInfo info = info();
    info.checkSource();
    Map<Integer, Long> sizes = info.sizes();
    for (int database : candidates(sizes.keySet())) {
      link.select(database);
      if (Scan.findsAny(link, pattern)) {
        databases.add(database);
        expectedKeys += sizes.getOrDefault(database, 0L);
      }
    }
  }

  /** The URL's database, or else all there are. INFO need not list them, so they are tried. */
  private Set<Integer> candidates(Set<Integer> listed) throws IOException {
    if (link.url().database().isPresent()) {
      return Set.of(link.url().database().getAsInt());
    }
    var all = new TreeSet<>(listed);
    all.add(0);
    // A server that takes any number has one database under all of them.
    if (!link.trySelect(Integer.MAX_VALUE)) {
      for (int database = 1; link.trySelect(database); database++) {
        all.add(database);
      }
    }
    return all;
  }

  private void readPage(int database, List<byte[]> keys, Sink sink) throws IOException {
    for (byte[] key : keys) {
      link.send(Command.TYPE, key);
      link.send(Command.STRLEN, key);
    }
    List<Reply> replies = link.replies();
    var batch = new ArrayList<byte[]>();
    var sets = new ArrayList<byte[]>();
    long bytes = 0;
    for (int i = 0; i < keys.size(); i++) {
      Reply length = replies.get(2 * i + 1);
      if (length.isKeyForbidden()) {
        sink.unreadable(database, keys.get(i), UNREADABLE);
        continue;
      }
      if (length.isWrongType()) {
        String type = replies.get(2 * i).text();
        if (type.equals("set")) {
          sets.add(keys.get(i));
        } else {
          sink.other(database, keys.get(i), type);
        }
        continue;
      }
      if (bytes + length.number() > BATCH_BYTES) {
        readStrings(database, batch, sink);
        batch.clear();
        bytes = 0;
      }
      batch.add(keys.get(i));
      bytes += length.number();
    }
    readStrings(database, batch, sink);
    for (int from = 0; from < sets.size(); from += BATCH_SETS) {
      readSets(database, sets.subList(from, Math.min(sets.size(), from + BATCH_SETS)), sink);
    }
  }

  /**
   * Small sets come whole and together. A large one is scanned, so that the source never stalls.
   */
  private void readSets(int database, List<byte[]> keys, Sink sink) throws IOException {
    for (byte[] key : keys) {
      askForMembers(key, Scan.START_AND_END, FIRST_PAGE_MEMBERS);
    }
    List<Reply> replies = link.replies();
    var small = new ArrayList<SetEntry>();
    for (int i = 0; i < keys.size(); i++) {
      List<Reply> firstPage = replies.subList(2 * i, 2 * i + 2);
      SetEntry set = readSet(database, keys.get(i), firstPage, sink);
      if (set != null && set.members().size() > Scan.PAGE_KEYS) {
        sink.sets(database, List.of(set));
      } else if (set != null) {
        small.add(set);
      }
    }
    sink.sets(database, small);
  }

  /** Returns null if the set is unreadable, or is gone by its last page. */
  private @Nullable SetEntry readSet(int database, byte[] key, List<Reply> firstPage, Sink sink)
      throws IOException {
    var members = new ArrayList<byte[]>();
    for (List<Reply> page = firstPage; ; page = link.replies()) {
      if (page.get(0).isKeyForbidden() || page.get(0).isWrongType()) {
        sink.unreadable(
            database, key, page.get(0).isWrongType() ? "it is no longer a set" : UNREADABLE);
        return null;
      }
      String cursor = Scan.take(page.get(0), members);
      if (cursor.equals(Scan.START_AND_END)) {
        long life = page.get(1).number();
        boolean isThere = !members.isEmpty() && (life > 0 || life == Merges.FOR_EVER);
        return isThere ? new SetEntry(key, members, life) : null;
      }
      askForMembers(key, cursor, Scan.PAGE_KEYS);
    }
  }

  private void askForMembers(byte[] key, String cursor, int count) throws IOException {
    link.send(Command.SSCAN, key, cursor, "COUNT", count);
    link.send(Command.PTTL, key);
  }

  /** Leaves out the keys that have expired or been deleted since they were listed. */
  private void readStrings(int database, List<byte[]> keys, Sink sink) throws IOException {
    for (byte[] key : keys) {
      link.send(Command.GET, key);
      link.send(Command.PTTL, key);
    }
    List<Reply> replies = link.replies();
    var entries = new ArrayList<StringEntry>();
    for (int i = 0; i < keys.size(); i++) {
      Reply value = replies.get(2 * i);
      if (value.isKeyForbidden()) {
        sink.unreadable(database, keys.get(i), UNREADABLE);
        continue;
      }
      long life = replies.get(2 * i + 1).number();
      if (value.isWrongType()) {
        sink.unreadable(database, keys.get(i), "it is no longer a string");
      } else if (!value.isNull() && (life > 0 || life == Merges.FOR_EVER)) {
        entries.add(new StringEntry(keys.get(i), value.bytes(), life));
      }
    }
    sink.strings(database, entries);
  }
}
