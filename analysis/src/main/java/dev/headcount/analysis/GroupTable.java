package dev.headcount.analysis;

import dev.headcount.input.Batch;
import dev.headcount.input.Sink;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.ValueHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * Every group's sketch, held once for all threads. Groups are spread over shards by the hash of
 * their names; a thread sorts a batch's rows by shard, and locks each shard once for all of them.
 */
final class GroupTable {
  private static final int SHARDS = 64;

  /** Differs between runs, so that no input can be made to crowd one part of a table. */
  private final long spread = new SplittableRandom().nextLong() | 1;

  private final Shard[] shards = new Shard[SHARDS];
  private final DistinctSketch blank;
  private int sinks;

  GroupTable(DistinctSketch blank) {
    this.blank = blank;
    Arrays.setAll(shards, unused -> new Shard());
  }

  Sink newSink() {
    // An odd step starts each thread at a shard of its own.
    return new Filler(sinks++ * (SHARDS / 2 + 1));
  }

  /** Takes all groups out, once no thread adds any. */
  List<Group> drain() {
    List<Group> all = new ArrayList<>();
    for (int i = 0; i < SHARDS; i++) {
      Arrays.stream(shards[i].groups).filter(Objects::nonNull).forEach(all::add);
      shards[i] = new Shard();
    }
    return all;
  }

  /** An open-addressed table, at most half full. Like a value, a name is known by its hash. */
  private final class Shard {
    private long[] keys = new long[16];
    private Group[] groups = new Group[16];
    private int size;

    Group groupOf(long key, Batch batch, int row) {
      int slot = find(key);
      return groups[slot] != null ? groups[slot] : insert(key, batch, row);
    }

    private Group insert(long key, Batch batch, int row) {
      if (2 * ++size > keys.length) {
        grow();
      }
      int start = batch.start(row, batch.width() - 1);
      int end = start + batch.length(row, batch.width() - 1);
      var group = new Group(Arrays.copyOfRange(batch.bytes(), start, end), blank.copy());
      put(key, group);
      return group;
    }

    private void grow() {
      long[] oldKeys = keys;
      Group[] oldGroups = groups;
      keys = new long[2 * oldKeys.length];
      groups = new Group[keys.length];
      for (int slot = 0; slot < oldKeys.length; slot++) {
        if (oldGroups[slot] != null) {
          put(oldKeys[slot], oldGroups[slot]);
        }
      }
    }

    private void put(long key, Group group) {
      int slot = find(key);
      keys[slot] = key;
      groups[slot] = group;
    }

    private int find(long key) {
      int mask = keys.length - 1;
      int slot = (int) ((key * spread) >>> Long.numberOfLeadingZeros(mask));
      while (keys[slot] != key && groups[slot] != null) {
        slot = (slot + 1) & mask;
      }
      return slot;
    }
  }

  private final class Filler implements Sink {
    private final RowHasher hasher = new RowHasher();
    private final int firstShard;

    /** Each shard's rows are a chain: its first row, and for each row the next, or -1. */
    private final int[] firstRows = new int[SHARDS];

    private int[] nextRows = new int[0];
    private long[] keys = new long[0];

    /** For each row the place of its hash in the hasher, or -1. */
    private int[] hashIndexes = new int[0];

    Filler(int firstShard) {
      this.firstShard = firstShard;
    }

    @Override
    public void accept(Batch batch) {
      if (keys.length < batch.size()) {
        keys = new long[batch.size() + batch.size() / 4];
        nextRows = new int[keys.length];
        hashIndexes = new int[keys.length];
      }
      Arrays.fill(hashIndexes, -1);
      int count = hasher.hash(batch, 0, batch.width() - 1);
      for (int i = 0; i < count; i++) {
        hashIndexes[hasher.row(i)] = i;
      }
      chainByShard(batch);
      for (int i = 0; i < SHARDS; i++) {
        int shard = (firstShard + i) % SHARDS;
        fill(shards[shard], firstRows[shard], batch);
      }
    }

    private void chainByShard(Batch batch) {
      int column = batch.width() - 1;
      Arrays.fill(firstRows, -1);
      for (int row = 0; row < batch.size(); row++) {
        int length = batch.length(row, column);
        // A blank row belongs to no group.
        if (length > 0 || hashIndexes[row] >= 0) {
          keys[row] = ValueHash.of(batch.bytes(), batch.start(row, column), length);
          int shard = (int) keys[row] & (SHARDS - 1);
          nextRows[row] = firstRows[shard];
          firstRows[shard] = row;
        }
      }
    }

    private void fill(Shard shard, int firstRow, Batch batch) {
      long[] hashes = hasher.hashes();
      synchronized (shard) {
        for (int row = firstRow; row >= 0; row = nextRows[row]) {
          Group group = shard.groupOf(keys[row], batch, row);
          if (hashIndexes[row] >= 0) {
            group.add(hashes[hashIndexes[row]]);
          } else {
            group.addEmpty();
          }
        }
      }
    }
  }
}
