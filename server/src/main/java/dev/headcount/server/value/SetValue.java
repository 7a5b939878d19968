package dev.headcount.server.value;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * A Redis set. A member is a {@link Key}, whose secret hash keeps clients from choosing members
 * that collide.
 *
 * <p>A small set never changes: {@link #with} and {@link #without} give another. A large one
 * changes in place until it has to be rebuilt. So always go on with the set that they return.
 */
public sealed interface SetValue extends Value, Iterable<Key> permits SmallSet, IndexedSet {
  ValueType TYPE = new ValueType("set", 64, bytes -> of(new Members(bytes)));

  /** What a missing key stands for. No key holds an empty set. */
  static SetValue empty() {
    return IntegerSet.EMPTY;
  }

  /** The set of these members, in its smallest form. They may repeat. */
  static SetValue of(Members members) {
    if (members.size() > IntegerSet.MAX_SIZE) {
      return new IndexedSet(members);
    }
    SetValue set = empty();
    for (Key member : members) {
      set = set.contains(member) ? set : set.with(member);
    }
    return set;
  }

  int size();

  boolean contains(Key member);

  /** Adds a member that is not there. */
  SetValue with(Key member);

  /** Removes a member that is there. */
  SetValue without(Key member);

  /** Any member of a set that has one, each with the same chance. */
  Key pick(RandomGenerator random);

  /** This many different members, of a set that has more. */
  default List<Key> pick(int count, RandomGenerator random) {
    if (count < size() / 4) {
      var picked = new HashSet<Key>();
      List<Key> inOrder = new ArrayList<>(count);
      while (inOrder.size() < count) {
        Key member = pick(random);
        if (picked.add(member)) {
          inOrder.add(member);
        }
      }
      return inOrder;
    }
    List<Key> picked = new ArrayList<>(count);
    int left = size();
    for (Key member : this) {
      if (random.nextInt(left--) < count - picked.size()) {
        picked.add(member);
      }
    }
    return picked;
  }

  /**
   * Visits about {@code count} members, and returns the cursor to go on from; 0 is the first and
   * the last. A member that is there throughout is visited at least once, whatever forms the set
   * takes.
   */
  default long scan(long cursor, long count, Consumer<Key> visitor) {
    forEach(visitor);
    return 0;
  }

  /** An action that takes back the additions from now on, which the caller is to list here. */
  default Runnable undoOfAdding(Members added) {
    return () -> {};
  }

  /** The same for removals. */
  default Runnable undoOfRemoving(Members removed) {
    return () -> {};
  }

  @Override
  default ValueType type() {
    return TYPE;
  }

  @Override
  default boolean suitsRedis() {
    return true;
  }

  @Override
  default SetValue copy() {
    return this;
  }

  @Override
  default byte[] toBytes() {
    return Members.of(this).toBytes();
  }
}
