package dev.headcount.server.config;

import dev.headcount.sketch.redis.RedisValue;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be set, by Redis's names. Values are text with one character for each byte. */
public enum Setting {
  APPENDFSYNC(Scope.SERVER, "always", value -> oneOf(value, "always", "everysec")),
  HLL_SPARSE_MAX_BYTES(Scope.SERVER, RedisValue.SPARSE_MAX_BYTES, ByteSize::parse),
  /** In milliseconds; 0 keeps no spikes. */
  LATENCY_MONITOR_THRESHOLD(Scope.SERVER, 0, value -> number(value, 0, Integer.MAX_VALUE)),
  MAXMEMORY(Scope.SERVER, 0, value -> Heap.limitFor(ByteSize.parse(value))),
  MIN_REPLICAS_TO_WRITE(Scope.SERVER, 0, value -> number(value, 0, Integer.MAX_VALUE)),
  MIN_REPLICAS_MAX_LAG(Scope.SERVER, 10, value -> number(value, 0, Integer.MAX_VALUE)),
  REPL_BACKLOG_SIZE(Scope.SERVER, Heap.defaultBytes(32 << 20), Setting::bufferSize),
  /** How far a replica may fall behind, if that is further than the backlog reaches. */
  REPL_BUFFER_LIMIT(Scope.SERVER, Heap.defaultBytes(256 << 20), Setting::bufferSize),
  REPL_TIMEOUT(Scope.SERVER, 60, value -> number(value, 2, 1_000_000)),
  REPLICA_PRIORITY(Scope.SERVER, 100, value -> number(value, 0, Integer.MAX_VALUE)),
  REPLICA_ANNOUNCE_IP(Scope.SERVER, "", value -> value.isEmpty() ? "" : host(value)),
  REPLICA_ANNOUNCE_PORT(Scope.SERVER, 0, value -> number(value, 0, 0xffff)),
  /** In microseconds; -1 logs nothing. */
  SLOWLOG_LOG_SLOWER_THAN(Scope.SERVER, 10_000, value -> number(value, -1, Integer.MAX_VALUE)),
  SLOWLOG_MAX_LEN(Scope.SERVER, 128, value -> number(value, 0, Heap.slowLogEntries())),
  /** In milliseconds. */
  SCRIPT_TIME_LIMIT(Scope.SERVER, 5000, value -> number(value, 1, 3_600_000)),
  SCRIPT_MEMORY_LIMIT(Scope.SERVER, Heap.defaultBytes(64 << 20), Setting::scriptSize),
  MASTERUSER(Scope.LINK, "", value -> value),
  MASTERAUTH(Scope.LINK, "", value -> value),
  TLS_REPLICATION(Scope.LINK, "auto", value -> oneOf(value, "yes", "no", "auto")),

  /** The primary's host, a space and its port; empty for a primary. */
  REPLICAOF(Scope.ROLE, "", Setting::address),
  /** The PEM certificates to trust for the primary. */
  REPLICA_CERTIFICATES(Scope.ROLE, "", value -> value),
  /** The patterns of the keys to follow, one a line; empty for all. */
  REPLICA_MATCH(Scope.ROLE, "", value -> value.lines().anyMatch("*"::equals) ? "" : value);

  /** How a setting changes, and when it is saved. */
  enum Scope {
    /** By {@code CONFIG SET}; saved by {@code CONFIG REWRITE}. */
    SERVER,
    /** By {@code CONFIG SET}; also saved with each change of role. */
    LINK,
    /** Not by {@code CONFIG SET}; saved with each change of role. */
    ROLE
  }

  private final Scope scope;
  private final String byDefault;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
  private final Function<String, Object> reader;

  Setting(Scope scope, Object byDefault, Function<String, Object> reader) {
    this.scope = scope;
    this.byDefault = byDefault.toString();
    this.reader = reader;
  }

  /** The setting with this name, or its older name with "slave" in it; null if there is none. */
  public static @Nullable Setting named(String name) {
    String newer = name.replace("slave", "replica");
    return Stream.of(values()).filter(s -> s.label().equals(newer)).findAny().orElse(null);
  }

  /** Its name in {@code CONFIG}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether {@code CONFIG SET} may change it. */
  public boolean isChangeable() {
    return scope != Scope.ROLE;
  }

  /** Whether {@code CONFIG GET} tells it. */
  public boolean isShown() {
    return this != MASTERAUTH && this != REPLICA_CERTIFICATES;
  }

  /** The value in its one spelling, or an IllegalArgumentException that says what is wrong. */
  public String check(String value) {
    return reader.apply(value).toString();
  }

  Scope scope() {
    return scope;
  }

  String byDefault() {
    return check(byDefault);
  }

  private static String oneOf(String value, String... choices) {
    String word = value.toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(word)) {
      throw new IllegalArgumentException("it must be " + String.join(" or ", choices));
    }
    return word;
  }

  private static long number(String value, long least, long most) {
    long number = value.matches("-?\\d{1,18}") ? Long.parseLong(value) : Long.MIN_VALUE;
    if (number < least || number > most) {
      throw new IllegalArgumentException("it must be a number from " + least + " to " + most);
    }
    return number;
  }

  private static long bufferSize(String value) {
    long bytes = ByteSize.parse(value);
    if (bytes > Heap.clientBytes()) {
      throw new IllegalArgumentException(
          "this Java heap allows at most " + (Heap.clientBytes() >> 20) + "mb");
    }
    return bytes;
  }

  private static long scriptSize(String value) {
    return number(Long.toString(bufferSize(value)), 1 << 16, 1 << 30);
  }

  /** Nothing that could break a line of {@code INFO}. */
  private static String host(String value) {
    if (!value.matches("[\\w.:%-]{1,255}")) {
      throw new IllegalArgumentException("a host is a name or an IP address");
    }
    return value;
  }

  private static String address(String value) {
    int space = value.lastIndexOf(' ');
    return value.isEmpty()
        ? ""
        : host(value.substring(0, Math.max(0, space)))
            + " "
            + number(value.substring(space + 1), 1, 0xffff);
  }
}
