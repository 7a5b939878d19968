package dev.headcount.server.change;

import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.KeyChanges;
import dev.headcount.server.keyspace.PassedOver;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.value.Bloom;
import dev.headcount.server.value.Counts;
import dev.headcount.server.value.Members;
import dev.headcount.server.value.SetValue;
import dev.headcount.server.value.ValueType;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads a change back from its code and its arguments. */
public final class Changes {
  private static final List<ValueType> TYPES =
      List.of(
          StringValue.TYPE,
          StringValue.IMAGE,
          SetValue.TYPE,
          Bloom.TYPE,
          Counts.TYPE,
          PassedOver.TYPE);

  private Changes() {}

  /** The reverse of {@link Change#code} and {@link Change#arguments}, which it takes over. */
  public static Change read(int code, byte[] arguments) {
    var in = ByteBuffer.wrap(arguments);
    return switch (code) {
      case KeyChanges.Delete.CODE -> new KeyChanges.Delete();
      case KeyChanges.Expire.CODE -> new KeyChanges.Expire(in.getLong());
      case KeyChanges.Clear.CODE -> new KeyChanges.Clear();
      case KeyChanges.Swap.CODE -> new KeyChanges.Swap(in.get());
      case KeyChanges.Reserve.CODE -> new KeyChanges.Reserve(in.getInt());
      case KeyChanges.Transfer.MOVE, KeyChanges.Transfer.COPY ->
          new KeyChanges.Transfer(code, in.get(), bytes(in));
      case RaiseRegisters.CODE -> RaiseRegisters.read(in);
      case MergeSketches.CODE -> MergeSketches.read(in);
      case WriteRange.CODE -> new WriteRange(in.getInt(), bytes(in));
      case CombineBits.CODE -> CombineBits.read(in);
      case SetChanges.Membership.ADD, SetChanges.Membership.REMOVE ->
          new SetChanges.Membership(code, new Members(arguments));
      case SetChanges.Store.CODE -> SetChanges.Store.read(in);
      case BloomChanges.Create.CODE ->
          new BloomChanges.Create(in.getLong(), in.getDouble(), in.getInt());
      case BloomChanges.Add.CODE -> new BloomChanges.Add(longs(in));
      case BloomChanges.Merge.CODE -> new BloomChanges.Merge(Sources.read(in, in.getInt()));
      case BloomChanges.Chunk.FIRST, BloomChanges.Chunk.LATER ->
          new BloomChanges.Chunk(code, arguments);
      case CountMinChanges.Create.CODE -> new CountMinChanges.Create(in.getInt(), in.getInt());
      case CountMinChanges.Increase.CODE -> new CountMinChanges.Increase(longs(in));
      case CountMinChanges.Merge.CODE ->
          new CountMinChanges.Merge(Sources.read(in, in.getInt()), longs(in));
      default -> new KeyChanges.Put(type(code), arguments);
    };
  }

  private static ValueType type(int code) {
    for (ValueType type : TYPES) {
      if (type.code() == code) {
        return type;
      }
    }
    throw new IllegalArgumentException("unknown kind of change " + code);
  }

  private static byte[] bytes(ByteBuffer in) {
    byte[] bytes = new byte[in.remaining()];
    in.get(bytes);
    return bytes;
  }

  private static long[] longs(ByteBuffer in) {
    long[] longs = new long[in.remaining() / Long.BYTES];
    in.asLongBuffer().get(longs);
    return longs;
  }
}
