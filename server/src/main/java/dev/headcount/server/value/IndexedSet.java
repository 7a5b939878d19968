package dev.headcount.server.value;

import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Any set: a list of its members, and a hash table of their places in it. */
final class IndexedSet implements SetValue {
  /*
   * The slots lie in groups of eight. A member takes the first free slot from its home group on,
   * which the low bits of its hash name. A slot's tag holds seven more bits, and one word has all
   * the tags of a group, so a look-up seldom reads a member that is not the one it wants.
   *
   * A removed member keeps its slot and its place, and takes them up again if it comes back. Once a
   * quarter are removed, or the table is full, the rest make a new set. This one stays as it is, so
   * any change can be undone exactly.
   */

  private static final int GROUP = 8;

  /** How many slots of a group are taken at most, on average. */
  private static final int MAX_LOAD = 7;

  private static final long LOW_BITS = 0x0101010101010101L;

  /** The bit that each tag has, and a free slot lacks. */
  private static final long TAKEN_BITS = 0x8080808080808080L;

  private final Members members;
  private final long[] tags;
  private final int[] places;
  private int taken;

  /** Copies these members, and leaves room for a tenth more at least. */
  IndexedSet(Members from) {
    members = from.compactCopy();
    int groups = Integer.highestOneBit(2 * (int) (members.size() * 4L / 25) + 1);
    tags = new long[groups];
    places = new int[groups * GROUP];
    for (int place = 0; place < members.end(); place = members.next(place)) {
      Key member = members.at(place);
      int slot = find(member);
      if (slot < 0) {
        take(~slot, member, place);
      } else {
        members.setRemoved(place, true);
      }
    }
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public boolean contains(Key member) {
    int slot = find(member);
    return slot >= 0 && !members.isRemoved(places[slot]);
  }

  @Override
  public SetValue with(Key member) {
    int slot = find(member);
    if (slot >= 0) {
      members.setRemoved(places[slot], false);
    } else if (taken < MAX_LOAD * tags.length) {
      take(~slot, member, members.add(member));
    } else {
      return new IndexedSet(members).with(member);
    }
    return this;
  }

  @Override
  public SetValue without(Key member) {
    members.setRemoved(places[find(member)], true);
    boolean isWasteful = taken - size() > taken / 4 || members.removedBytes() > members.end() / 4;
    return isWasteful ? SetValue.of(members) : this;
  }

  @Override
  public Key pick(RandomGenerator random) {
    while (true) {
      int slot = random.nextInt(places.length);
      if (isTaken(slot) && !members.isRemoved(places[slot])) {
        return members.at(places[slot]);
      }
    }
  }

  /**
   * The cursor is a home group, and counts with its bits reversed. The groups that it has passed
   * are then the same hashes in a table of any size.
   */
  @Override
  public long scan(long cursor, long count, Consumer<Key> visitor) {
    int mask = tags.length - 1;
    int home = (int) cursor & mask;
    long visited = 0;
    do {
      visited += Math.max(1, visitHome(home, visitor));
      home = Integer.reverse(Integer.reverse(home | ~mask) + 1);
    } while (home != 0 && visited < count);
    return home;
  }

  @Override
  public Runnable undoOfAdding(Members added) {
    int end = members.end();
    int capacity = members.capacity();
    return () -> {
      // A freed slot would hide those behind it, so all are found first.
      int[] slots = new int[added.size()];
      Iterator<Key> each = added.iterator();
      Arrays.setAll(slots, i -> find(each.next()));
      for (int slot : slots) {
        if (slot >= 0 && places[slot] < end) {
          members.setRemoved(places[slot], true);
        } else if (slot >= 0) {
          tags[slot / GROUP] &= ~(0xffL << shift(slot));
          taken--;
        }
      }
      members.truncate(end, capacity);
    };
  }

  @Override
  public Runnable undoOfRemoving(Members removed) {
    return () -> removed.forEach(member -> members.setRemoved(places[find(member)], false));
  }

  @Override
  public Iterator<Key> iterator() {
    return members.iterator();
  }

  @Override
  public String encoding() {
    return "hashtable";
  }

  @Override
  public long memoryBytes() {
    return 64 + members.memoryBytes() + (1L + Integer.BYTES) * places.length;
  }

  @Override
  public SetValue copy() {
    return new IndexedSet(members);
  }

  @Override
  public byte[] toBytes() {
    return members.toBytes();
  }

  /** The member's slot, even if it was removed, or else the complement of the slot for it. */
  private int find(Key member) {
    long wanted = tag(member) * LOW_BITS;
    for (int group = home(member); ; group = (group + 1) & (tags.length - 1)) {
      long differences = tags[group] ^ wanted;
      // This marks each byte that is zero, and now and then another taken slot.
      long matches = (differences - LOW_BITS) & ~differences & TAKEN_BITS;
      for (; matches != 0; matches &= matches - 1) {
        int slot = firstSlot(group, matches);
        if (members.isAt(places[slot], member)) {
          return slot;
        }
      }
      long free = ~tags[group] & TAKEN_BITS;
      if (free != 0) {
        return ~firstSlot(group, free);
      }
    }
  }

  /** Visits the members of one home, which lie before the next free slot, and counts them. */
  private int visitHome(int home, Consumer<Key> visitor) {
    int visited = 0;
    for (int slot = home * GROUP; isTaken(slot); slot = (slot + 1) & (places.length - 1)) {
      Key member = members.at(places[slot]);
      if (home(member) == home && !members.isRemoved(places[slot])) {
        visitor.accept(member);
        visited++;
      }
    }
    return visited;
  }

  private void take(int slot, Key member, int place) {
    tags[slot / GROUP] |= tag(member) << shift(slot);
    places[slot] = place;
    taken++;
  }

  private boolean isTaken(int slot) {
    return (byte) (tags[slot / GROUP] >>> shift(slot)) != 0;
  }

  private int home(Key member) {
    return member.hashCode() & (tags.length - 1);
  }

  private static long tag(Key member) {
    return ((long) member.hashCode() >>> 24) | 0x80L;
  }

  private static int shift(int slot) {
    return slot % GROUP * Byte.SIZE;
  }

  private static int firstSlot(int group, long marks) {
    return group * GROUP + Long.numberOfTrailingZeros(marks) / Byte.SIZE;
  }
}
