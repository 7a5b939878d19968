package dev.headcount.input.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headcount.input.Source;
import dev.headcount.input.text.Block;
import dev.headcount.input.text.Bytes;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a log collector has put around each of a server's lines. */
enum Wrapper {
  DOCKER("Docker's JSON around it", "\\{\"log\":"),
  CRI("a container runtime's prefix", "\\d{4}-\\S+ std(out|err) [FP] ", " ", " ", " "),
  SYSLOG_5424(
      "a syslog prefix", "(<\\d+>)?1 \\d{4}-(\\S+ ){5}- ", " ", " ", " ", " ", " ", " ", " "),
  SYSLOG_5424_WITH_DATA("a syslog prefix", "(<\\d+>)?1 \\d{4}-(\\S+ ){5}\\[", "] "),
  SYSLOG(
      "a syslog prefix",
      "(<\\d+>)?(\\w{3} +\\d+ [\\d:.]+|\\d{4}-\\S+) (\\S+ )?[a-zA-Z][^\\s:]*: ",
      ": "),
  COMPOSE_WITH_TIME("docker compose's prefix", "\\S+ +\\| (\\e\\[0m)?\\d{4}-\\S+ ", "| ", " "),
  COMPOSE_IN_COLOUR("docker compose's prefix", "\\e\\[\\S+ +\\| ?\\e\\[0m", "\u001b[0m"),
  COMPOSE("docker compose's prefix", "\\S+ +\\| ", "| "),
  POD_WITH_TIME("kubectl's prefix", "\\[pod/\\S+ \\d{4}-\\S+ ", " ", " "),
  POD("kubectl's prefix", "\\[pod/\\S+ ", " "),
  TIME("a timestamp", "\\d{4}-\\d\\d-\\d\\dT\\S+ ", " "),
  /** Caddy's own prefix: the time, level, logger and message, before the rest as JSON. */
  CADDY_CONSOLE("its console layout", "\\d{4}/\\S+ \\S+\t", "\thttp.log.access", "\t{"),
  /** It comes last, so that a prefix is not taken for a field where both would fit. */
  NONE("", "");

  private static final LogFormat DOCKER_FILE =
      new LogFormat("", LogFormat.Syntax.JSON, "", List.of(Part.ofJson("", "log")), 0, "");

  private static final byte[] BEFORE_TIME = "{\"ts\":\"".getBytes(US_ASCII);
  private static final byte[] BEHIND_TIME = "Z\",".getBytes(US_ASCII);

  final String description;
  private final String start;

  /** The prefix ends behind the last of these, each found behind the one before. */
  @SuppressWarnings("ImmutableEnumChecker") // It is never changed.
  private final String[] steps;

  Wrapper(String description, String start, String... steps) {
    this.description = description;
    this.start = start;
    this.steps = steps;
  }

  /** Whether the server's line must be written anew, as against found behind a prefix. */
  boolean needsCopy() {
    return this == DOCKER || this == CADDY_CONSOLE;
  }

  /** Whether any of these lines starts like it. */
  boolean startsAny(List<String> lines) {
    Pattern pattern = Pattern.compile(start);
    return lines.stream().anyMatch(line -> pattern.matcher(line).lookingAt());
  }

  /**
   * Whether lines start with a word that is a prefix, but that a format could take for its first
   * field.
   */
  static boolean mayPassForAField(List<String> lines) {
    String line = lines.isEmpty() ? "" : lines.get(lines.size() - 1);
    return line.startsWith("[pod/") || (line.startsWith("20") && line.startsWith("T", 10));
  }

  /** Takes it off the lines of one thread's block. */
  final class Remover {
    private final Block block;
    private final long newlines;
    private final LogLiteral[] literals = new LogLiteral[steps.length];
    private final @Nullable JsonScanner json;

    Remover(Source source, Block block, byte newline) {
      this.block = block;
      this.newlines = Bytes.pattern(newline);
      for (int i = 0; i < steps.length; i++) {
        literals[i] = new LogLiteral(steps[i]);
      }
      json = Wrapper.this == DOCKER ? JsonScanner.of(DOCKER_FILE, source, block, newline) : null;
    }

    /** Where the server's line starts behind a prefix. A line without the prefix stays whole. */
    int skipPrefix(int lineStart, int lineEnd) {
      byte[] bytes = block.bytes;
      int at = lineStart;
      for (LogLiteral literal : literals) {
        at = Bytes.find(bytes, at, literal.firsts, newlines);
        while (at < lineEnd && !literal.isAt(bytes, at, lineEnd)) {
          at = Bytes.find(bytes, at + 1, literal.firsts, newlines);
        }
        if (at >= lineEnd) {
          return lineStart;
        }
        at += literal.length;
      }
      return at;
    }

    /**
     * Appends the server's lines alone, one for each line of the block, and makes them its text.
     *
     * @param ends where the block's lines end
     */
    void replaceText(int[] ends, int lines) throws IOException {
      if (json != null) {
        json.parse();
      }
      int text = block.appended;
      byte newline = block.bytes[block.end - 1];
      for (int line = 0, start = block.start; line < lines; start = ends[line++] + 1) {
        int from = json == null ? skipPrefix(start, ends[line]) : start;
        int to = ends[line];
        if (json != null && json.moveTo(start, to)) {
          from = json.start(0);
          to = Bytes.findEither(block.bytes, from, json.end(0), '\n', '\r');
        } else if (Wrapper.this == CADDY_CONSOLE && from > start) {
          // The time, which is in UTC, becomes the object's first key.
          block.append(BEFORE_TIME);
          block.append(start, Bytes.indexOf(block.bytes, start, from, '\t'));
          block.append(BEHIND_TIME);
        }
        block.append(from, to);
        block.append(newline);
      }
      block.start = text;
      block.end = block.appended;
    }
  }
}
