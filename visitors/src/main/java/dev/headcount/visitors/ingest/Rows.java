package dev.headcount.visitors.ingest;

import dev.headcount.visitors.store.Client;
import dev.headcount.visitors.store.Hits;
import dev.headcount.visitors.store.Tag;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The lines of one batch, each with the hit that it would be. They outlive the batch, since it
 * takes the lines after them to tell whether they were read before. Lines that could not be parsed
 * are among them, so that a file has the same lines under any options. Blank ones are not.
 */
final class Rows {
  // Rows that are no hit have one of these in place of their time.
  static final long NO_RECORD = -1;
  static final long NO_VISITOR = -2;
  static final long BAD_TIME = -3;

  int size;
  long[] hashes = {};
  long[] offsets = {};
  int[] lengths = {};
  long[] seconds = {};
  long[] visitors = {};
  Client[] clients = {};

  /** Each one's row in the batch, or -1 if it has none. */
  int[] places = {};

  boolean[] startsPart = {};

  /** By row: why its time cannot be read. */
  final Map<Integer, String> badTimes = new HashMap<>();

  boolean hasHit;
  boolean hasPublicClient;

  /** Whether the last row has no line end. */
  boolean endsWithDraft;

  /** Whether a further row without a line end was left out, since it is plainly not whole. */
  boolean leftLastLine;

  /** For each dimension, each row's tag; null for a dimension that no row has a tag of. */
  private @Nullable Tag[][] tags = {};

  /** Empties it. */
  void clear() {
    size = 0;
    badTimes.clear();
    hasHit = false;
    hasPublicClient = false;
    endsWithDraft = false;
    leftLastLine = false;
  }

  /** Adds a row for a line that starts at this offset. The rest of it is yet to be set. */
  void add(int place, long hash, long offset, int bytes) {
    if (size == hashes.length) {
      int length = size * 3 / 2 + 64;
      hashes = Arrays.copyOf(hashes, length);
      offsets = Arrays.copyOf(offsets, length);
      lengths = Arrays.copyOf(lengths, length);
      seconds = new long[length];
      visitors = new long[length];
      places = Arrays.copyOf(places, length);
      clients = new Client[length];
      startsPart = new boolean[length];
    }
    places[size] = place;
    hashes[size] = hash;
    lengths[size] = bytes;
    startsPart[size] = false;
    offsets[size++] = offset;
  }

  /** Makes each row a person's, with no tag yet of this many dimensions. */
  void reserveTags(int dimensions) {
    tags = new Tag[dimensions][];
    Arrays.fill(clients, 0, size, Client.PERSON);
  }

  void tag(int row, int dimension, @Nullable Tag tag) {
    if (tags[dimension] == null) {
      tags[dimension] = new Tag[size];
    }
    tags[dimension][row] = tag;
  }

  @Nullable Tag tagOf(int row, int dimension) {
    return tags[dimension] == null ? null : tags[dimension][row];
  }

  void setClient(int row, Client client) {
    clients[row] = client;
  }

  /** Makes the row's client a person, unless it is a bot. */
  void servePage(int row) {
    clients[row] = clients[row] == Client.BOT ? Client.BOT : Client.PERSON;
  }

  boolean isDraft(int row) {
    return endsWithDraft && row == size - 1;
  }

  /** The first row from this one on that starts a part, or else the end. */
  int endOfPart(int from) {
    int row = from;
    while (row < size && !startsPart[row]) {
      row++;
    }
    return row;
  }

  /** The first row before a limit that starts a part, is no hit, or is before this time. */
  int endOfHitsSince(long second, int from, int limit) {
    int row = from;
    while (row < limit && !startsPart[row] && seconds[row] >= second) {
      row++;
    }
    return row;
  }

  void addHits(int from, int to, Hits hits) {
    hits.addAll(seconds, visitors, clients, tags, from, to);
  }
}
