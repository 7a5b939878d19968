package dev.headcount.server.command;

import dev.headcount.server.protocol.Replies;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A command that the server knows.
 *
 * @param name in lower case
 * @param arity how many parts a request has, the name included; -n means n or more
 * @param keys which arguments are keys, for {@code COMMAND}
 */
public record Command(String name, int arity, Kind kind, Keys keys, Handler handler) {
  /** What a command touches, which decides when it is refused and when its reply may leave. */
  public enum Kind {
    /** May be sent before {@code AUTH}. */
    LOGIN,
    /** Steers a transaction, and so is never queued in one. */
    TRANSACTION,
    /** Touches no key. */
    SERVER,
    READ,
    /** Refused while the disk fails. */
    WRITE,
    /** A write that is also refused at the memory limit. */
    GROW;

    public boolean writes() {
      return this == WRITE || this == GROW;
    }
  }

  /** Every {@code step}th argument from the first to the last; -1 is the final one. */
  public record Keys(int first, int last, int step) {
    public static final Keys NONE = new Keys(0, 0, 0);
    public static final Keys ONE = new Keys(1, 1, 1);
    public static final Keys TWO = new Keys(1, 2, 1);
    public static final Keys ALL = new Keys(1, -1, 1);
    public static final Keys PAIRS = new Keys(1, -1, 2);

    List<Key> of(Request request) {
      int end = last < 0 ? request.count() - 1 : last;
      return IntStream.iterate(first, i -> i <= end, i -> i + step).mapToObj(request::key).toList();
    }
  }

  /**
   * Writes exactly one reply, or throws an {@link dev.headcount.server.protocol.ErrorReply}, which
   * undoes what it has changed.
   */
  public interface Handler {
    void run(Session session, Request args, Replies reply);
  }

  /** A command that reads the key in its first argument. */
  public static Command read(String name, int arity, Handler handler) {
    return new Command(name, arity, Kind.READ, Keys.ONE, handler);
  }

  /** A command that changes the key in its first argument, and needs no more memory. */
  public static Command write(String name, int arity, Handler handler) {
    return new Command(name, arity, Kind.WRITE, Keys.ONE, handler);
  }

  /** A command that may create or enlarge the key in its first argument. */
  public static Command grow(String name, int arity, Handler handler) {
    return new Command(name, arity, Kind.GROW, Keys.ONE, handler);
  }

  /** A command without keys. */
  public static Command of(Kind kind, String name, int arity, Handler handler) {
    return new Command(name, arity, kind, Keys.NONE, handler);
  }

  public Command withKeys(Keys others) {
    return new Command(name, arity, kind, others, handler);
  }

  public boolean takes(int count) {
    return arity > 0 ? count == arity : count >= -arity;
  }
}
