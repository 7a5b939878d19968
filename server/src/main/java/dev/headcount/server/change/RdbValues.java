package dev.headcount.server.change;

import dev.headcount.rdb.RdbValue;
import dev.headcount.server.keyspace.KeyChanges;
import dev.headcount.server.keyspace.PassedOver;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.value.Members;
import dev.headcount.server.value.SetValue;
import dev.headcount.server.value.ValueType;

/** Translates between stored values and those of Redis's files and payloads. */
public final class RdbValues {
  private RdbValues() {}

  /** Takes the bytes of a string or a set, as its type reads them. */
  public static RdbValue of(ValueType type, byte[] bytes) {
    if (type.equals(SetValue.TYPE)) {
      return new RdbValue.Members(new Members(bytes).asArrays());
    }
    return new RdbValue.Text(
        type.equals(StringValue.TYPE) ? bytes : type.reader().apply(bytes).toBytes());
  }

  /** The change that sets a key to this value, or to a stand-in if it is of another type. */
  public static KeyChanges.Put put(RdbValue value) {
    if (value instanceof RdbValue.Text text) {
      return new KeyChanges.Put(StringValue.TYPE, text.bytes());
    }
    if (value instanceof RdbValue.Members set) {
      return new KeyChanges.Put(SetValue.TYPE, Members.ofArrays(set.members()).toBytes());
    }
    return new PassedOver(value.type()).put();
  }
}
