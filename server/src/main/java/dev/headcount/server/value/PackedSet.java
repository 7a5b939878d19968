package dev.headcount.server.value;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** A few short members. They come in the order in which they were added, as from Redis. */
final class PackedSet extends SmallSet {
  private static final int MAX_SIZE = 128;
  private static final int MAX_MEMBER_BYTES = 64;

  private static final int SIZE_AT = 1;
  private static final int FIRST = 2;

  /** Takes the mark, the number of members, and then each one's length and bytes. */
  PackedSet(byte[] bytes) {
    super(bytes);
  }

  /** The set that follows integers, when the next member does not fit among them. */
  static SetValue of(IntegerSet integers, Key member) {
    SetValue set = new PackedSet(new byte[] {MARK, 0});
    for (Key integer : integers) {
      set = set.with(integer);
    }
    return set.with(member);
  }

  @Override
  public int size() {
    return bytes[SIZE_AT] & 0xff;
  }

  @Override
  public boolean contains(Key member) {
    return find(member) > 0;
  }

  @Override
  public SetValue with(Key member) {
    if (size() == MAX_SIZE || member.length() > MAX_MEMBER_BYTES) {
      return new IndexedSet(Members.of(this)).with(member);
    }
    byte[] more = Arrays.copyOf(bytes, bytes.length + 1 + member.length());
    more[SIZE_AT]++;
    more[bytes.length] = (byte) member.length();
    System.arraycopy(member.buffer(), member.offset(), more, bytes.length + 1, member.length());
    return new PackedSet(more);
  }

  @Override
  public SetValue without(Key member) {
    byte[] fewer = cut(find(member), 1 + member.length());
    fewer[SIZE_AT]--;
    return new PackedSet(fewer);
  }

  @Override
  public Key pick(RandomGenerator random) {
    int place = FIRST;
    for (int skipped = random.nextInt(size()); skipped > 0; skipped--) {
      place = after(place);
    }
    return memberAt(place);
  }

  @Override
  public String encoding() {
    return "listpack";
  }

  /** The member's place, or 0. */
  private int find(Key member) {
    int length = member.length();
    // Members often share their start, so the last byte tells most of them apart.
    byte last = length == 0 ? 0 : member.buffer()[member.offset() + length - 1];
    for (int place = FIRST; place < bytes.length; place = after(place)) {
      if (bytes[place] == length
          && bytes[place + length] == last
          && member.is(bytes, place + 1, length)) {
        return place;
      }
    }
    return 0;
  }

  @Override
  int first() {
    return FIRST;
  }

  @Override
  int after(int place) {
    return place + 1 + bytes[place];
  }

  @Override
  Key memberAt(int place) {
    return new Key(bytes, place + 1, bytes[place]);
  }
}
