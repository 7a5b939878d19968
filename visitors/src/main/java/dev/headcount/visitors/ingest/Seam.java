package dev.headcount.visitors.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.sketch.ValueHash;
import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.Times;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Finds where another file begins in content that was joined, as by {@code zcat -f access.log*}, so
 * that each file is counted once however it is joined next time.
 *
 * <p>A file that was read before is found by its first line. In a piped log, one that was not is
 * found by a jump in time. A seam inside what was one file does no harm: both halves get a
 * bookmark, and the whole is then taken for the two joined.
 */
final class Seam {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Each look opens the content again, and a line may be repeated any number of times. */
  private static final int MAX_LOOKS_A_HEAD = 8;

  /** Keeps a shuffled log in one piece. */
  private static final int STEADY_LINES = 20;

  /** Each part costs a commit, and interleaved streams may jump without end. */
  private static final int MAX_JUMPS = 1000;

  private static final int HOUR_LENGTH = "31/Jan/2025:09".length();
  private static final long HOUR = 3600;

  private final Content content;
  private final VisitorStore store;
  private final long[] heads;
  private final boolean watchesTime;
  private final Map<Long, Integer> looks = new HashMap<>();

  private String hourText = "";
  private long hour;
  private long linesSinceJump;

  private Seam(Content content, VisitorStore store, boolean isLog) throws IOException {
    long own = content.head();
    this.content = content;
    this.store = store;
    // A log that repeats its own first line has had the same request twice.
    this.heads = store.heads().stream().mapToLong(h -> h).filter(h -> h != own).sorted().toArray();
    this.watchesTime = isLog && content.isPipe() && content.partsBefore() < MAX_JUMPS;
  }

  /** The first seam at or behind this offset, which is the start of a line. */
  static OptionalLong find(Content content, long from, VisitorStore store, boolean isLog)
      throws IOException {
    var seam = new Seam(content, store, isLog);
    return seam.heads.length > 0 || seam.watchesTime ? seam.scan(from) : OptionalLong.empty();
  }

  private OptionalLong scan(long from) throws IOException {
    byte[] bytes = new byte[BUFFER_BYTES];
    try (InputStream in = content.open()) {
      in.skipNBytes(from);
      long origin = from;
      int kept = 0;
      boolean isInsideLine = false;
      for (int count; (count = in.readNBytes(bytes, kept, bytes.length - kept)) > 0; ) {
        // A String is searched with vector instructions.
        String text = new String(bytes, 0, kept + count, ISO_8859_1);
        int start = isInsideLine ? text.indexOf('\n') + 1 : 0;
        for (int end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
          if ((watchesTime && jumps(text, start, end))
              || startsKnownFile(bytes, start, end, origin + start, from)) {
            return OptionalLong.of(origin + start);
          }
        }
        isInsideLine = start == 0;
        kept = isInsideLine ? 0 : text.length() - start;
        System.arraycopy(bytes, start, bytes, 0, kept);
        origin += text.length() - kept;
      }
    }
    return OptionalLong.empty();
  }

  private boolean startsKnownFile(byte[] bytes, int start, int end, long offset, long from)
      throws IOException {
    int length = end - start - (end > start && bytes[end - 1] == '\r' ? 1 : 0);
    long head = ValueHash.of(bytes, start, Math.min(length, Content.HEAD_BYTES));
    if (Arrays.binarySearch(heads, head) < 0
        || looks.merge(head, 1, Integer::sum) > MAX_LOOKS_A_HEAD) {
      return false;
    }
    try (InputStream in = content.open()) {
      in.skipNBytes(offset);
      // Two hosts may log the same line, so one is no evidence, except right behind a bookmark.
      return Place.isKnown(in, offset == from ? 0 : end + 1 - start, store.bookmarks(head));
    }
  }

  /** Whether time goes back by over an hour, or on by over a day, after a steady run of lines. */
  private boolean jumps(String text, int start, int end) {
    linesSinceJump++;
    int at = text.indexOf('[', start) + 1;
    if (at == 0 || at + HOUR_LENGTH > end || text.regionMatches(at, hourText, 0, HOUR_LENGTH)) {
      return false;
    }
    hourText = text.substring(at, at + HOUR_LENGTH);
    long former = hour;
    try {
      hour = Times.parse(hourText + ":00", ZoneOffset.UTC).getEpochSecond();
    } catch (InvalidRequestException notATime) {
      return false;
    }
    if (hour >= former - HOUR && hour <= former + 24 * HOUR) {
      return false;
    }
    boolean wasSteady = former != 0 && linesSinceJump > STEADY_LINES;
    linesSinceJump = 1;
    return wasSteady;
  }
}
