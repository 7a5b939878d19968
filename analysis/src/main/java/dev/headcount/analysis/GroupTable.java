package dev.headcount.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Every group, held once for all threads. Like a value, a group's name is known by its hash. */
final class GroupTable {
  /** Each has a lock of its own. */
  private static final int SHARDS = 16;

  private record Shard(KeyIndex index, List<Group> groups) {}

  private final Shard[] shards = new Shard[SHARDS];

  GroupTable() {
    Arrays.setAll(shards, unused -> new Shard(new KeyIndex(16), new ArrayList<>()));
  }

  /** The group whose name is these bytes and has this hash. It is made if it is new. */
  Group groupOf(long key, byte[] bytes, int start, int length) {
    Shard shard = shards[(int) key & (SHARDS - 1)];
    synchronized (shard) {
      int number = shard.index.find(key);
      if (number < 0) {
        number = shard.index.add(key);
        shard.groups.add(new Group(Arrays.copyOfRange(bytes, start, start + length)));
      }
      return shard.groups.get(number);
    }
  }

  /** All groups, once no thread adds any. */
  List<Group> groups() {
    List<Group> all = new ArrayList<>();
    for (Shard shard : shards) {
      all.addAll(shard.groups);
    }
    return all;
  }
}
