package dev.headcount.server.lua;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Varargs;

/** Every table that a script sees: LuaJ's, with Lua 5.1's rules, and read-only once frozen. */
public final class Table extends LuaTable {
  /** From this length on, LuaJ's hash skips bytes, so keys that differ in few would collide. */
  private static final int LONG_KEY_BYTES = 32;

  /** The fields with long keys. In order, so that a walk can go on from a key that was removed. */
  private @Nullable NavigableMap<LuaString, LuaValue> longKeyed;

  private boolean isFrozen;

  /** The likeliest length: the last one found, or that of the list which made the table. */
  private int length;

  /** The number of the last {@link Footprint} that counted it. */
  int countedIn;

  public Table() {}

  /** Has room for a list of this length. */
  public Table(int length) {
    super(length, 0);
    this.length = length;
  }

  public static Table of(LuaString key, LuaValue value) {
    var table = new Table();
    table.rawset(key, value);
    return table;
  }

  /** Makes it read-only, so that one script leaves nothing in it for the next. */
  Table freeze() {
    isFrozen = true;
    return this;
  }

  public void forEach(BiConsumer<LuaValue, LuaValue> action) {
    for (Varargs entry = next(NIL); !entry.arg1().isnil(); entry = next(entry.arg1())) {
      action.accept(entry.arg1(), entry.arg(2));
    }
  }

  /** Sets a field even if the table is frozen. */
  void force(LuaString key, LuaValue value) {
    super.rawset(key, value);
  }

  void forceMetatable(Table metatable) {
    super.setmetatable(metatable);
  }

  /** Without its keys and values. */
  long memoryBytes() {
    long tree = longKeyed == null ? 0 : 48 + 40L * longKeyed.size();
    return 56 + 4L * (getArrayLength() + getHashLength()) + 36L * hashEntries + tree;
  }

  @Override
  public void rawset(int key, LuaValue value) {
    requireWritable();
    super.rawset(key, value);
  }

  @Override
  public void rawset(LuaValue key, LuaValue value) {
    requireWritable();
    requireValid(key);
    super.rawset(key, value);
  }

  @Override
  protected LuaValue hashget(LuaValue key) {
    return longKeyed != null && isLong(key)
        ? longKeyed.getOrDefault(key.checkstring(), NIL)
        : super.hashget(key);
  }

  @Override
  public void hashset(LuaValue key, LuaValue value) {
    if (isLong(key)) {
      setLongKeyed(key.checkstring(), value);
      return;
    }
    // Where a field holds a number, LuaJ would store a string such as "007" as the number 7.
    if (value instanceof LuaString && hashget(key).type() == TNUMBER) {
      super.hashset(key, TRUE);
    }
    super.hashset(key, value);
  }

  /** Gives the fields with long keys last. */
  @Override
  public Varargs next(LuaValue key) {
    if (longKeyed == null) {
      return super.next(key);
    }
    if (isLong(key)) {
      return field(longKeyed.higherEntry(key.checkstring()));
    }
    Varargs field = super.next(key);
    return field.arg1().isnil() ? field(longKeyed.firstEntry()) : field;
  }

  @Override
  public LuaValue setmetatable(@Nullable LuaValue metatable) {
    requireWritable();
    return super.setmetatable(metatable);
  }

  @Override
  public void presize(int listed) {
    super.presize(listed);
    length = listed;
  }

  /** As in Lua, a list such as <code>{1, nil, 3}</code> has its whole length. */
  @Override
  public int rawlen() {
    if (!endsAt(length) && !endsAt(++length)) {
      length = super.rawlen();
    }
    return length;
  }

  /** Lua 5.1 has no {@code __len} for tables. */
  @Override
  public LuaValue len() {
    return valueOf(rawlen());
  }

  @Override
  protected LuaValue callmt() {
    LuaValue function = metatag(CALL);
    if (!function.isfunction()) {
      throw new Failure("attempt to call a table value");
    }
    return function;
  }

  private void setLongKeyed(LuaString key, LuaValue value) {
    if (longKeyed == null) {
      longKeyed = new TreeMap<>(Strings::compare);
    }
    if (value.isnil()) {
      longKeyed.remove(key);
    } else {
      longKeyed.put(key, value);
    }
  }

  private static boolean isLong(LuaValue key) {
    return key instanceof LuaString string && string.m_length >= LONG_KEY_BYTES;
  }

  private static Varargs field(Map.@Nullable Entry<LuaString, LuaValue> entry) {
    return entry == null ? NIL : varargsOf(entry.getKey(), entry.getValue());
  }

  private boolean endsAt(int index) {
    return (index == 0 || !rawget(index).isnil()) && rawget(index + 1).isnil();
  }

  private static void requireValid(LuaValue key) {
    if (!key.isvalidkey()) {
      throw new Failure("table index is " + (key.isnil() ? "nil" : "NaN"));
    }
  }

  private void requireWritable() {
    if (isFrozen) {
      throw new Failure("Attempt to modify a readonly table");
    }
  }
}
