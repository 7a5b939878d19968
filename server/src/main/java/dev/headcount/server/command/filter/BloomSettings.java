package dev.headcount.server.command.filter;

import dev.headcount.server.change.BloomChanges;
import dev.headcount.server.keyspace.Change;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import dev.headcount.sketch.BloomFilter;

/** How a BF command wants a filter made, if there is none. */
record BloomSettings(long capacity, double error, int expansion) {
  static final BloomSettings DEFAULTS = new BloomSettings(100, 0.01, BloomFilter.DEFAULT_EXPANSION);

  /**
   * The options of {@code BF.INSERT}.
   *
   * @param firstItem the argument after {@code ITEMS}
   */
  record Insert(BloomSettings settings, boolean mayCreate, int firstItem) {}

  /** Reads {@code BF.RESERVE key error capacity [EXPANSION n] [NONSCALING]}. */
  static BloomSettings ofReserve(Request args) {
    var options = new Options(args, 2);
    options.readError();
    options.readCapacity();
    while (options.hasNext()) {
      options.readGrowth(options.next());
    }
    if (options.isFixed && options.expansion > 0) {
      throw new ErrorReply("ERR a non scaling filter cannot have an expansion");
    }
    return options.settings();
  }

  /** As in RedisBloom, {@code NONSCALING} wins over an expansion here. */
  static Insert ofInsert(Request args) {
    var options = new Options(args, 2);
    boolean mayCreate = true;
    for (String word = options.next(); !word.equals("items"); word = options.next()) {
      switch (word) {
        case "capacity" -> options.readCapacity();
        case "error" -> options.readError();
        case "nocreate" -> mayCreate = false;
        default -> options.readGrowth(word);
      }
    }
    if (!options.hasNext()) {
      throw ErrorReply.arity("bf.insert");
    }
    return new Insert(options.settings(), mayCreate, options.at);
  }

  long memoryBytes() {
    return Filters.checked("ERR ", () -> BloomFilter.memoryBytesFor(capacity, error, expansion));
  }

  Change create() {
    return new BloomChanges.Create(capacity, error, expansion);
  }

  private static final class Options {
    private static final int NOT_GIVEN = -1;

    private final Request args;
    private int at;
    private long capacity = DEFAULTS.capacity;
    private double error = DEFAULTS.error;
    private long expansion = NOT_GIVEN;
    private boolean isFixed;

    Options(Request args, int first) {
      this.args = args;
      at = first;
    }

    boolean hasNext() {
      return at < args.count();
    }

    String next() {
      return args.word(take());
    }

    void readCapacity() {
      capacity = args.integer(take(), "ERR bad capacity");
    }

    void readError() {
      error = Filters.decimal(args, take(), "ERR bad error rate");
    }

    void readGrowth(String word) {
      switch (word) {
        case "nonscaling" -> isFixed = true;
        case "expansion" -> {
          expansion = args.integer(take(), "ERR bad expansion");
          if (expansion < 0 || expansion > BloomFilter.MAX_EXPANSION) {
            throw new ErrorReply("ERR expansion must be from 0 to " + BloomFilter.MAX_EXPANSION);
          }
        }
        default -> throw ErrorReply.syntax();
      }
    }

    BloomSettings settings() {
      int given = expansion == NOT_GIVEN ? DEFAULTS.expansion : (int) expansion;
      return new BloomSettings(capacity, error, isFixed ? BloomFilter.FIXED : given);
    }

    private int take() {
      if (!hasNext()) {
        throw ErrorReply.syntax();
      }
      return at++;
    }
  }
}
