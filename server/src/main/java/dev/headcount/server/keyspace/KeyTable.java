package dev.headcount.server.keyspace;

import static dev.headcount.server.keyspace.PackedKeys.NOWHERE;

import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A hash table from names to values and expiry times. A slot is valid until the next change. */
final class KeyTable {
  /*
   * Linear probing over parallel arrays, so a key needs no entry object. A key's home slot rises
   * with its hash at any capacity. A range of hashes therefore names the same keys before and after
   * a resize, which makes a hash a cursor that neither misses nor repeats a key.
   *
   * The price is that keys added or deleted in a scan's order fill only part of the range. So the
   * capacity follows the most crowded part, and not just the number of keys.
   *
   * A short name with a short byte[] for its value is packed, and is handed out as copies.
   */

  /** One past the highest hash. */
  static final long END = 1L << 31;

  /** A key's share of the arrays, at their average load. */
  private static final int SLOT_BYTES = 24;

  private static final int MIN_CAPACITY = 16;
  private static final int MAX_CAPACITY = 1 << 30;

  /** A key this far from its home shows that its part of the table is overfull. */
  private static final int CROWDED_SLOTS = 512;

  private static final byte[][] NO_NAMES = {};
  private static final Object[] NO_VALUES = {};

  private final PackedKeys packed = new PackedKeys();

  /** A key's hash over its place among the packed keys, or 0 where the slot is free. */
  private long[] slots = new long[MIN_CAPACITY];

  /** These two are made for the first key that is not packed. */
  private byte[] @Nullable [] names = NO_NAMES;

  private @Nullable Object[] values = NO_VALUES;

  /** Made for the first key that expires. */
  private long @Nullable [] expiries;

  private int size;
  private int expiring;

  /** The sums of the expiry times' upper and lower 32 bits, neither of which can overflow. */
  private long upperExpiries;

  private long lowerExpiries;

  /** At this size or below, a smaller table is worth trying. */
  private int shrinkAt;

  int size() {
    return size;
  }

  /** How many keys have an expiry time. */
  int expiring() {
    return expiring;
  }

  /** The mean expiry time of those keys, of which there must be one. */
  long meanExpiry() {
    return (long) ((upperExpiries * 0x1p32 + lowerExpiries) / expiring);
  }

  int capacity() {
    return slots.length;
  }

  /** The key's slot, or -1. */
  int find(Key key) {
    int hint = key.hint();
    return hint < capacity() && holds(hint, key) ? hint : search(key);
  }

  private int search(Key key) {
    for (int slot = home(key.hashCode()); slots[slot] != 0; slot = next(slot)) {
      if (holds(slot, key)) {
        return slot;
      }
    }
    return -1;
  }

  private boolean holds(int slot, Key key) {
    return hash(slot) == key.hashCode()
        && (isPacked(slot) ? packed.isNamed(place(slot), key) : key.is(name(slot)));
  }

  /**
   * Reads what finding keys with these hashes will read, and gives for each the slot that probably
   * has its key, or with a free one. Each step is a loop of its own, so that no branch waits for
   * memory. The result means nothing, but unless it is used the JIT drops the reads.
   */
  int prefetch(int[] hashes, int count, int[] hints) {
    int touched = 0;
    for (int i = 0; i < count; i++) {
      touched += hash(home(hashes[i]));
    }
    for (int i = 0; i < count; i++) {
      int slot = home(hashes[i]);
      while (slots[slot] != 0 && hash(slot) != hashes[i]) {
        slot = next(slot);
      }
      hints[i] = slot;
    }
    for (int i = 0; i < count; i++) {
      int slot = hints[i];
      if (!isFree(slot)) {
        touched += isPacked(slot) ? packed.nameLength(place(slot)) : name(slot).length;
      }
    }
    return touched;
  }

  boolean isFree(int slot) {
    return slots[slot] == 0;
  }

  byte[] name(int slot) {
    return isPacked(slot) ? packed.name(place(slot)) : Objects.requireNonNull(names[slot]);
  }

  Object value(int slot) {
    return isPacked(slot) ? packed.string(place(slot)) : Objects.requireNonNull(values[slot]);
  }

  /** The value, or null if it is packed or the slot is free. */
  @Nullable Object object(int slot) {
    return isPacked(slot) || isFree(slot) ? null : values[slot];
  }

  /** The heap that a key takes with a {@code byte[]} of this length. */
  static long stringBytes(int nameLength, int length) {
    int record = PackedKeys.recordBytes(nameLength, length);
    return record > 0 ? SLOT_BYTES + record : objectBytes(nameLength, Value.arrayBytes(length));
  }

  /** The same with an object that takes this much. */
  static long objectBytes(int nameLength, long valueBytes) {
    return SLOT_BYTES + Value.arrayBytes(nameLength) + valueBytes;
  }

  /** The same for a key that is packed. */
  int packedBytes(int slot) {
    return SLOT_BYTES + PackedKeys.recordBytes(place(slot));
  }

  /** Replaces the value of the key in this slot, which has this name. */
  void setValue(int slot, byte[] name, Object value) {
    int former = place(slot);
    int place = pack(former, name, value);
    fill(slot, slotOf(hash(slot), place), name, value, expiry(slot));
    if (former != place) {
      release(former);
    }
  }

  /** {@link Database#NEVER} for a free slot too. */
  long expiry(int slot) {
    return expiries == null ? Database.NEVER : expiries[slot];
  }

  void setExpiry(int slot, long time) {
    expiring += (time == Database.NEVER ? 0 : 1) - (expiry(slot) == Database.NEVER ? 0 : 1);
    upperExpiries += (time >>> 32) - (expiry(slot) >>> 32);
    lowerExpiries += (time & 0xffffffffL) - (expiry(slot) & 0xffffffffL);
    store(slot, time);
  }

  /** Adds a key that is not there. */
  void add(Key key, Object value) {
    add(key.toBytes(), key.hashCode(), value);
  }

  /** The same for a name that it takes over. Returns its slot. */
  int add(byte[] name, int hash, Object value) {
    int slot = insert(slotOf(hash, pack(NOWHERE, name, value)), name, value, Database.NEVER);
    size++;
    if (size > capacity() / 5 * 4 || distance(home(hash), slot) > CROWDED_SLOTS) {
      resize(Math.min(MAX_CAPACITY, capacity() + capacity() / 2));
      return find(new Key(name));
    }
    return slot;
  }

  void remove(int slot) {
    setExpiry(slot, Database.NEVER);
    release(place(slot));
    int hole = slot;
    for (int later = next(hole); slots[later] != 0; later = next(later)) {
      if (distance(home(hash(later)), later) >= distance(hole, later)) {
        fill(hole, slots[later], at(names, later), at(values, later), expiry(later));
        hole = later;
      }
    }
    fill(hole, 0, null, null, Database.NEVER);
    size--;
    if (size <= shrinkAt && capacity() > MIN_CAPACITY) {
      shrink();
    }
  }

  /**
   * Visits the slots of about {@code count} keys, whose hashes start at {@code from}, and returns
   * the hash to go on from, or {@link #END}. The visitor must not change the table.
   */
  long scan(long from, long count, IntConsumer visitor) {
    long to = count >= size ? END : Math.min(END, from + 1 + END / size * count);
    int slot = home(from);
    // Keys that belong in the range lie as far as the next free slot past it.
    int inRange = home(to - 1) - slot;
    for (int step = 0; step < capacity() && (step <= inRange || slots[slot] != 0); step++) {
      if (hash(slot) >= Math.max(1, from) && hash(slot) < to) {
        visitor.accept(slot);
      }
      slot = next(slot);
    }
    return to;
  }

  private int home(long hash) {
    return (int) ((hash * slots.length) >>> 31);
  }

  private int next(int slot) {
    return slot + 1 == slots.length ? 0 : slot + 1;
  }

  private int distance(int from, int to) {
    return to >= from ? to - from : to - from + slots.length;
  }

  private int hash(int slot) {
    return (int) (slots[slot] >>> 32);
  }

  private int place(int slot) {
    return (int) slots[slot];
  }

  private boolean isPacked(int slot) {
    return place(slot) != NOWHERE;
  }

  private static long slotOf(int hash, int place) {
    return (long) hash << 32 | Integer.toUnsignedLong(place);
  }

  private static <T> @Nullable T at(@Nullable T[] array, int slot) {
    return slot < array.length ? array[slot] : null;
  }

  /** Packs a key and returns its place, or else makes sure that there are arrays for it. */
  private int pack(int former, byte[] name, Object value) {
    int place = value instanceof byte[] string ? packed.put(former, name, string) : NOWHERE;
    if (place == NOWHERE && values.length == 0) {
      names = new byte[capacity()][];
      values = new Object[capacity()];
    }
    return place;
  }

  /** Frees a packed key's place, and follows the key that moves there. */
  private void release(int place) {
    if (place == NOWHERE) {
      return;
    }
    int last = packed.lastBeside(place);
    if (last != place) {
      int slot = find(packed.key(last));
      slots[slot] = slotOf(hash(slot), place);
    }
    packed.remove(place);
  }

  private int insert(long word, byte @Nullable [] name, @Nullable Object value, long expiry) {
    int slot = home(word >>> 32);
    while (slots[slot] != 0) {
      slot = next(slot);
    }
    fill(slot, word, name, value, expiry);
    return slot;
  }

  private void fill(
      int slot, long word, byte @Nullable [] name, @Nullable Object value, long time) {
    if (word != 0 && (int) word == NOWHERE) {
      names[slot] = name;
      values[slot] = value;
    } else if (object(slot) != null) {
      names[slot] = null;
      values[slot] = null;
    }
    slots[slot] = word;
    store(slot, time);
  }

  private void store(int slot, long expiry) {
    if (expiries == null && expiry != Database.NEVER) {
      expiries = new long[slots.length];
    }
    if (expiries != null) {
      expiries[slot] = expiry;
    }
  }

  /** Makes room for this many keys in all. */
  void reserve(int keys) {
    if (keys / 3 * 4 > capacity()) {
      resize(keys / 3 * 4);
    }
  }

  /** Shrinks until the most crowded stretch would be half full, if that halves the table. */
  private void shrink() {
    int stretch = Math.min(CROWDED_SLOTS, capacity());
    int most = 0;
    for (int slot = 0, filled = 0; slot < capacity(); slot++) {
      filled = (slot % stretch == 0 ? 0 : filled) + Long.signum(slots[slot]);
      most = Math.max(most, filled);
    }
    long needed = 2L * most * capacity() / stretch;
    if (needed <= capacity() / 2) {
      resize(Math.max(MIN_CAPACITY, Math.max(2 * size, (int) needed)));
    }
    shrinkAt = Math.min(size / 2, capacity() / 8);
  }

  private void resize(int capacity) {
    shrinkAt = Math.min(size / 2, capacity / 8);
    long[] oldSlots = slots;
    var oldNames = names;
    var oldValues = values;
    long[] oldExpiries = expiries;
    // Everything is made before anything is replaced, in case the heap runs out.
    long[] newSlots = new long[capacity];
    var newNames = values.length == 0 ? NO_NAMES : new byte[capacity][];
    var newValues = values.length == 0 ? NO_VALUES : new Object[capacity];
    expiries = expiring == 0 ? null : new long[capacity];
    slots = newSlots;
    names = newNames;
    values = newValues;
    for (int slot = 0; slot < oldSlots.length; slot++) {
      if (oldSlots[slot] != 0) {
        long expiry = oldExpiries == null ? Database.NEVER : oldExpiries[slot];
        insert(oldSlots[slot], at(oldNames, slot), at(oldValues, slot), expiry);
      }
    }
  }
}
