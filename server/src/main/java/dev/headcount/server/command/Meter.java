package dev.headcount.server.command;

import dev.headcount.server.command.Command.Kind;
import dev.headcount.server.keyspace.KeyStatistics;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.statistics.CommandStatistics;
import dev.headcount.server.statistics.Statistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts and times the commands as they run, and shows them to the slow log and to monitors. */
final class Meter {
  /*
   * Reading the clock takes a quarter as long as a pipelined PFADD. So the end of one call serves as
   * the start of the next, and calls that repeat a quick command are timed together, as a run.
   *
   * A run follows a call that was timed alone, unless the client's last run was of the same command.
   * It ends at another command, an error, the end of the client's input or RUN_BYTES. Its count and total
   * time are exact. Its own work stays far below a millisecond, so a slow run met a pause that could
   * have struck any of its calls. The slow log then names the run, and blames no call. There are no
   * runs while anyone looks closer.
   */

  /** Commands whose work grows only with their request, apart from a rare step of growth. */
  private static final Set<String> QUICK =
      Set.of(
          "pfadd",
          "sadd",
          "sismember",
          "setbit",
          "getbit",
          "bf.add",
          "bf.exists",
          "cms.incrby",
          "set",
          "incr",
          "incrby",
          "expire",
          "exists");

  /** Commands that write, and whose look-ups count as hits and misses even so. */
  private static final Set<String> ALSO_READ = Set.of("getdel", "getex", "getset");

  private static final int RUN_BYTES = 8 << 10;
  private static final int MAX_SCRIPT_ERRORS = 16;

  /** If the slow log takes calls that are shorter than this, each call is timed alone. */
  private static final long CLOSE_LOOK_NANOS = 999_999;

  /** What is worked out once for each command. */
  private record Profile(
      Command command,
      CommandStatistics statistics,
      List<String> subcommands,
      boolean isQuick,
      boolean reads) {}

  private final Statistics statistics;
  private final KeyStatistics keys;
  private final Monitors monitors;
  private final Map<String, Profile> profiles = new HashMap<>();

  /** The command whose next call would join the run, if any. */
  private @Nullable Command repeated;

  private @Nullable Session runSession;
  private @Nullable Profile run;
  private int runCalls;
  private int runRoom;

  /** When the last call ended, unless other work has come since. */
  private long mark;

  private boolean hasMark;
  private boolean hasFailed;

  /** The first errors that the running script was given. One that it passes on counts once. */
  private final Set<String> scriptErrors = new HashSet<>();

  Meter(Statistics statistics, KeyStatistics keys, Monitors monitors) {
    this.statistics = statistics;
    this.keys = keys;
    this.monitors = monitors;
  }

  /**
   * Counts a call as part of the run, or returns false if it needs {@link #begin} and {@link #end}.
   */
  @SuppressWarnings("ReferenceEquality") // Each command exists once.
  boolean joinsRun(Session session, Command command, Request request) {
    if (command != repeated && command == session.repeats && allowsRuns()) {
      Profile profile = profile(command);
      prepare(session, profile, request);
      openRun(session, profile);
    }
    if (command != repeated || (runRoom -= request.size()) < 0) {
      return false;
    }
    runCalls++;
    return true;
  }

  /**
   * Returns when the call starts. The calls of its transaction or script may come before its end.
   */
  long begin(Session session, Command command, Request request) {
    prepare(session, profile(command), request);
    monitors.beforeCall(session, command, request);
    return mark;
  }

  void end(Session session, Command command, Request request, long start) {
    endRun();
    mark = statistics.nanos();
    hasMark = true;
    if (!scriptErrors.isEmpty() && !session.isScript()) {
      scriptErrors.clear();
    }
    Profile profile = profile(command);
    CommandStatistics counted = statisticsOf(profile, request);
    // As in Redis, a transaction is in the slow log only by its commands.
    if (count(counted, 1, mark - start) && !command.name().equals("exec")) {
      logSlow(session, mark - start, ShownRequest.brief(request));
    }
    if (!monitors.isEmpty()) {
      monitors.afterCall(session, command, request);
      hasMark = false;
    } else if (profile.isQuick && allowsRuns()) {
      openRun(session, profile);
    }
  }

  /** Must come before any work that is no part of the next call. */
  void pause() {
    endRun();
    hasMark = false;
    runSession = null;
    keys.setReading(false);
  }

  /** Counts a request that does not run. Its error is counted when it is written. */
  void reject(Command command, Request request) {
    pause();
    statisticsOf(profile(command), request).countRejection();
  }

  /** Counts an error as it is written, which fails the running call. */
  void countError(Session session, String text) {
    if (session.isScript() || scriptErrors.stream().noneMatch(text::startsWith)) {
      statistics.countError(text);
    }
    if (session.isScript() && scriptErrors.size() < MAX_SCRIPT_ERRORS) {
      scriptErrors.add(text);
    }
    hasFailed = true;
    repeated = null;
  }

  private boolean allowsRuns() {
    return monitors.isEmpty() && !statistics.slowLog().takes(CLOSE_LOOK_NANOS);
  }

  private void prepare(Session session, Profile next, Request request) {
    endRun();
    session.lastCommand = statisticsOf(next, request).name();
    session.activeAt = statistics.roughMillis();
    hasFailed = false;
    keys.setReading(next.reads);
    if (!hasMark) {
      mark = statistics.nanos();
      hasMark = true;
    }
  }

  private void openRun(Session session, Profile profile) {
    repeated = profile.command;
    run = profile;
    runSession = session;
    runRoom = RUN_BYTES;
  }

  private void endRun() {
    repeated = null;
    if (runCalls > 0) {
      long start = mark;
      mark = statistics.nanos();
      Session session = Objects.requireNonNull(runSession);
      CommandStatistics counted = Objects.requireNonNull(run).statistics;
      session.repeats = runCalls > 1 ? run.command : null;
      if (count(counted, runCalls, mark - start)) {
        logSlow(
            session,
            mark - start,
            List.of(counted.name(), "... (a run of " + runCalls + " timed together)"));
      }
      runCalls = 0;
    }
  }

  /** Returns whether the calls belong in the slow log. */
  private boolean count(CommandStatistics counted, int calls, long nanos) {
    counted.countCalls(calls, nanos);
    if (hasFailed) {
      counted.countFailure();
      hasFailed = false;
    }
    statistics.spikes().note("command", nanos);
    return statistics.slowLog().takes(nanos);
  }

  private void logSlow(Session session, long nanos, List<String> request) {
    statistics.slowLog().add(nanos, request, session.address(), session.name);
    mark = statistics.nanos();
  }

  private CommandStatistics statisticsOf(Profile profile, Request request) {
    return !profile.subcommands.isEmpty()
            && request.count() > 1
            && profile.subcommands.contains(request.word(1))
        ? statistics.command(profile.statistics.name() + "|" + request.word(1))
        : profile.statistics;
  }

  @SuppressWarnings("ReferenceEquality")
  private Profile profile(Command command) {
    if (run != null && run.command == command) {
      return run;
    }
    String name = command.name();
    Profile profile = profiles.get(name);
    if (profile == null) {
      boolean reads =
          (command.kind() == Kind.READ && !name.equals("memory")) || ALSO_READ.contains(name);
      profile =
          new Profile(
              command, statistics.command(name), Subcommands.of(name), QUICK.contains(name), reads);
      profiles.put(name, profile);
    }
    return profile;
  }
}
