package dev.headcount.visitors.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.visitors.Audience;
import dev.headcount.visitors.Visits;
import dev.headcount.visitors.Visits.ValueReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** Reads one dimension's {@link Piece}s of some days. */
final class Breakdown {
  private static final byte[] OTHER = Dimensions.OTHER.getBytes(UTF_8);
  private static final byte[] START = {};

  /** What a naming gives for an entry that belongs to no name. */
  private static final int SKIPPED = -1;

  /** An estimate can pass the true count, but not by six standard errors. */
  private static final double HIGHEST_ESTIMATE = 1.05;

  private final Pieces stored;
  private final List<Piece> pieces;
  private final long floors;
  private final long unreadHits;
  private final boolean hasPeople;

  /** A piece that is being read. */
  private record Reader(Cursor cursor, long floor) {}

  /** The entries that make up one figure. */
  private final class Sum implements Visits.Value {
    private final String name;
    private final List<Cursor.Stored> waiting = new ArrayList<>();
    private final Bucket bucket = new Bucket();
    private long most;
    private long unlisted;

    /** Until a piece shows otherwise, each of these stored values may have lost its floor there. */
    Sum(String name, int storedValues) {
      this.name = name;
      unlisted = unreadHits + storedValues * floors;
    }

    /** Adds the entry that a reader is at. This holds on to its block until it is settled. */
    Sum add(Reader reader) {
      Cursor entry = reader.cursor;
      waiting.add(entry.stored());
      most += entry.most();
      unlisted += (entry.slack() == 0 || is(entry, OTHER) ? 0 : entry.slack()) - reader.floor;
      return this;
    }

    Bucket settle() {
      waiting.forEach(entry -> entry.addTo(bucket));
      waiting.clear();
      return bucket;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public long mostVisitors() {
      return (long) (most * HIGHEST_ESTIMATE);
    }

    @Override
    public Audience audience() {
      return settle().toAudience(unlisted, hasPeople);
    }
  }

  Breakdown(Sql sql, MissingData missing, String dimension, Days days) throws IOException {
    stored = new Pieces(sql);
    pieces = stored.between(dimension, days.first(), days.last());
    floors = pieces.stream().mapToLong(Piece::floor).sum();
    unreadHits = missing.without(dimension, days).hits();
    hasPeople = missing.hasPeople(days);
  }

  /** Those who had any of these values. */
  Audience union(List<String> values) throws IOException {
    var sum = new Sum("", values.size());
    for (String value : values) {
      byte[] wanted = value.getBytes(UTF_8);
      for (Piece piece : pieces) {
        Reader reader = open(piece, wanted);
        if (reader.cursor.next() && is(reader.cursor, wanted)) {
          sum.add(reader).settle();
        }
      }
    }
    return sum.audience();
  }

  /** Whether any day has this value. Recent days are the likeliest to. */
  boolean has(String value) throws IOException {
    byte[] wanted = value.getBytes(UTF_8);
    for (int i = pieces.size() - 1; i >= 0; i--) {
      Cursor cursor = stored.cursor(pieces.get(i), wanted);
      if (cursor.next() && is(cursor, wanted)) {
        return true;
      }
    }
    return false;
  }

  void forEachValue(ValueReader values) throws IOException {
    forEachName(entry -> entry.length() == 0 ? SKIPPED : entry.length(), 1, values);
  }

  /** Of pairs: each page, with those who reached it through any of these channels. */
  void forEachPage(List<String> channels, ValueReader pages) throws IOException {
    List<byte[]> endings =
        channels.stream().map(name -> (Dimensions.PAIR_SEPARATOR + name).getBytes(UTF_8)).toList();
    forEachName(entry -> lengthWithout(endings, entry), channels.size(), pages);
  }

  /** Of pairs: each channel, with those whom it has led to any of these pages. */
  void forEachChannel(List<String> pages, ValueReader channels) throws IOException {
    Map<String, Sum> sums = new TreeMap<>();
    for (String page : pages) {
      String start = page + Dimensions.PAIR_SEPARATOR;
      for (Piece piece : pieces) {
        Reader reader = open(piece, start.getBytes(UTF_8));
        while (reader.cursor.next() && reader.cursor.value().startsWith(start)) {
          String channel = reader.cursor.value().substring(start.length());
          sums.computeIfAbsent(channel, name -> new Sum(name, pages.size())).add(reader).settle();
        }
      }
    }
    for (Sum sum : sums.values()) {
      channels.accept(sum);
    }
  }

  /**
   * Merges the sorted pieces, so that only a block of each is in memory.
   *
   * @param naming how many of an entry's first bytes are the name that it counts for
   * @param storedValues how many stored values can count for one name
   */
  private void forEachName(ToIntFunction<Cursor> naming, int storedValues, ValueReader values)
      throws IOException {
    TreeMap<byte[], List<Reader>> byName = new TreeMap<>(Arrays::compareUnsigned);
    advance(pieces.stream().map(piece -> open(piece, START)).toList(), naming, byName);
    while (!byName.isEmpty()) {
      byte[] name = byName.firstKey();
      var sum = new Sum(new String(name, UTF_8), storedValues);
      for (List<Reader> readers; (readers = byName.remove(name)) != null; ) {
        readers.forEach(sum::add);
        advance(readers, naming, byName);
      }
      values.accept(sum);
    }
  }

  /**
   * Files each reader under its next name. Days mostly have the same ones, which spares a search.
   */
  private static void advance(
      List<Reader> readers, ToIntFunction<Cursor> naming, Map<byte[], List<Reader>> byName)
      throws IOException {
    // A year has more blocks than the cache holds, and misses overlap only in so short a loop.
    readers.forEach(reader -> reader.cursor.prefetch());
    byte[] name = START;
    List<Reader> alike = null;
    for (Reader reader : readers) {
      int length = SKIPPED;
      while (length == SKIPPED && reader.cursor.next()) {
        length = naming.applyAsInt(reader.cursor);
      }
      if (length != SKIPPED) {
        byte[] bytes = reader.cursor.bytes();
        if (alike == null || !Arrays.equals(bytes, 0, length, name, 0, name.length)) {
          name = Arrays.copyOf(bytes, length);
          alike = byName.computeIfAbsent(name, unused -> new ArrayList<>());
        }
        alike.add(reader);
      }
    }
  }

  private static int lengthWithout(List<byte[]> endings, Cursor entry) {
    for (byte[] ending : endings) {
      int rest = entry.length() - ending.length;
      if (rest >= 0
          && Arrays.equals(entry.bytes(), rest, entry.length(), ending, 0, ending.length)) {
        return rest;
      }
    }
    return SKIPPED;
  }

  private static boolean is(Cursor entry, byte[] value) {
    return value.length > 0
        && Arrays.equals(entry.bytes(), 0, entry.length(), value, 0, value.length);
  }

  private Reader open(Piece piece, byte[] from) {
    return new Reader(stored.cursor(piece, from), piece.floor());
  }
}
