package dev.headcount.server.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** A few integers. They come in rising order, as from Redis. */
final class IntegerSet extends SmallSet {
  static final int MAX_SIZE = 512;
  static final IntegerSet EMPTY = new IntegerSet(new byte[] {MARK + 1});

  /** How many bytes each integer has, from 1 to 8. */
  private final int width;

  /** Takes the mark, and then the integers, each with its highest byte first. */
  IntegerSet(byte[] bytes) {
    super(bytes);
    width = bytes[0] - MARK;
  }

  @Override
  public int size() {
    return (bytes.length - 1) / width;
  }

  @Override
  public boolean contains(Key member) {
    long number = parse(member);
    return number != Integers.NONE && find(number) >= 0;
  }

  @Override
  public SetValue with(Key member) {
    long number = parse(member);
    if (number == Integers.NONE || size() == MAX_SIZE) {
      return PackedSet.of(this, member);
    }
    if (widthOf(number) > width) {
      return widened(widthOf(number)).with(member);
    }
    int at = 1 + ~find(number) * width;
    byte[] more = Arrays.copyOf(bytes, bytes.length + width);
    System.arraycopy(bytes, at, more, at + width, bytes.length - at);
    put(more, at, width, number);
    return new IntegerSet(more);
  }

  @Override
  public SetValue without(Key member) {
    return new IntegerSet(cut(1 + find(parse(member)) * width, width));
  }

  @Override
  public Key pick(RandomGenerator random) {
    return memberAt(1 + random.nextInt(size()) * width);
  }

  @Override
  public String encoding() {
    return "intset";
  }

  /** The number's index, or else the complement of where it belongs. */
  private int find(long number) {
    int low = 0;
    int size = size();
    // With no early exit, the halving needs no branch that could be guessed wrongly.
    for (int left = size; left > 1; left -= left / 2) {
      low = get(low + left / 2) <= number ? low + left / 2 : low;
    }
    if (size == 0 || get(low) > number) {
      return ~low;
    }
    return get(low) == number ? low : ~(low + 1);
  }

  private long get(int index) {
    return numberAt(1 + index * width);
  }

  private long numberAt(int at) {
    long number = bytes[at];
    for (int i = 1; i < width; i++) {
      number = number << 8 | (bytes[at + i] & 0xff);
    }
    return number;
  }

  @Override
  int first() {
    return 1;
  }

  @Override
  int after(int place) {
    return place + width;
  }

  @Override
  Key memberAt(int place) {
    return new Key(Long.toString(numberAt(place)).getBytes(US_ASCII));
  }

  private IntegerSet widened(int wider) {
    byte[] wide = new byte[1 + size() * wider];
    wide[0] = (byte) (MARK + wider);
    for (int index = 0; index < size(); index++) {
      put(wide, 1 + index * wider, wider, get(index));
    }
    return new IntegerSet(wide);
  }

  private static void put(byte[] bytes, int at, int width, long number) {
    for (int i = 0; i < width; i++) {
      bytes[at + i] = (byte) (number >> (8 * (width - 1 - i)));
    }
  }

  private static int widthOf(long number) {
    return (Long.SIZE - Long.numberOfLeadingZeros(number < 0 ? ~number : number)) / 8 + 1;
  }

  private static long parse(Key member) {
    return Integers.parse(member.buffer(), member.offset(), member.length());
  }
}
