package dev.headcount.server.keyspace;

import dev.headcount.server.keyspace.StringValue.Sketch;
import dev.headcount.server.keyspace.StringValue.Text;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.SmallSet;
import dev.headcount.server.value.Value;
import dev.headcount.sketch.redis.RedisValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of one database and what is counted of them, which can be exchanged in one step. */
final class Contents {
  final KeyTable table = new KeyTable();

  /** The snapshots that have yet to pass over these keys. */
  final List<TableWalk> walks = new ArrayList<>();

  /** How many keys are {@link PassedOver}, by their type on the primary. */
  final Map<String, Integer> passedOver = new HashMap<>();

  long memoryBytes;

  /** How many keys are of types that only Headcount holds. */
  int ownTypes;

  Value value(int slot) {
    return valueOf(table.value(slot));
  }

  /** The heap that the key in this slot takes, whose name has this length. */
  long memoryBytes(int slot, int nameLength) {
    Object stored = table.object(slot);
    if (stored instanceof RedisValue registers) {
      return KeyTable.objectBytes(nameLength, registers.memoryBytes());
    }
    return stored == null ? table.packedBytes(slot) : memoryBytes(nameLength, valueOf(stored));
  }

  static long memoryBytes(int nameLength, Value value) {
    byte[] bare = bare(value);
    return bare != null
        ? KeyTable.stringBytes(nameLength, bare.length)
        : KeyTable.objectBytes(nameLength, value.memoryBytes());
  }

  /** The table holds strings and small sets without their wrappers, which saves 16 bytes a key. */
  static Value valueOf(Object stored) {
    if (stored instanceof RedisValue registers) {
      return new Sketch(registers);
    }
    if (stored instanceof byte[] bytes) {
      return SmallSet.isMarked(bytes) ? SmallSet.ofMarked(bytes) : new Text(bytes);
    }
    return (Value) stored;
  }

  /** The array that stands for this value, if one can. A string must not look like a set. */
  private static byte @Nullable [] bare(Value value) {
    if (value instanceof Text text) {
      return SmallSet.isMarked(text.toBytes()) ? null : text.toBytes();
    }
    return value instanceof SmallSet set ? set.marked() : null;
  }

  /** Sets the key in this slot, or adds it if that is -1. Returns its slot. */
  int set(byte[] name, int hash, int slot, Value value) {
    byte[] bare = bare(value);
    Object stored =
        value instanceof Sketch sketch ? sketch.registers() : bare != null ? bare : value;
    tally(stored, 1);
    if (slot < 0) {
      return table.add(name, hash, stored);
    }
    tally(table.object(slot), -1);
    table.setValue(slot, name, stored);
    return slot;
  }

  void remove(int slot) {
    tally(table.object(slot), -1);
    table.remove(slot);
  }

  /** Lets running snapshots save a key that is about to change. */
  void preserve(Key key) {
    for (int i = 0; i < walks.size(); i++) {
      walks.get(i).preserve(key);
    }
  }

  private void tally(@Nullable Object stored, int change) {
    if (stored instanceof PassedOver key) {
      passedOver.merge(key.typeName(), change, (a, b) -> a + b == 0 ? null : a + b);
    } else if (!(stored == null
        || stored instanceof RedisValue
        || stored instanceof byte[]
        || ((Value) stored).suitsRedis())) {
      ownTypes += change;
    }
  }
}
