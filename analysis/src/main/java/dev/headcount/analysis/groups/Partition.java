package dev.headcount.analysis.groups;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.Estimate;
import dev.headcount.sketch.assembly.SketchParts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The groups whose keys start with the same bits. They are numbered from 0. */
final class Partition {
  static final int BITS = 6;
  static final int COUNT = 1 << BITS;

  /**
   * A group gets a sketch past its exact limit, or past this many values. Listed groups share one
   * set that stays in the cache, while an exact sketch has a table of its own that does not.
   */
  private static final int MAX_LISTED = 1 << 15;

  /** How many new values the list takes between two sorts, at least. */
  private static final int MIN_BACKLOG = 1 << 13;

  /** A sketch that is not in the cache takes this many values in little more time than a few. */
  private static final int RUN = 1024;

  /** The most backlog that is kept for the sake of such runs: 48 MB in all partitions. */
  private static final int MAX_RUNS = (1 << 22) / COUNT;

  private final DistinctSketch blank;
  private final int maxListed;
  private final Names names;

  /** The distinct hashes of the groups that have no sketch, and then the backlog of all groups. */
  private GroupedHashes list = new GroupedHashes();

  /** How many hashes the last sort left in the list. */
  private int kept;

  /** Each group's rows that have a value, without the backlog. */
  private long[] values = new long[0];

  /** Each group's other rows. It only reaches as far as it has to. */
  private long[] emptyRows = new long[0];

  /** How many hashes a group has in the list, without the backlog; or ~n if it has sketch n. */
  private int[] listed = new int[0];

  private final List<DistinctSketch> sketches = new ArrayList<>();
  private Estimate[] estimates = new Estimate[0];

  /** Where each small group's hashes start in the list, once finished, if sketches are kept. */
  private int[] starts = new int[0];

  Partition(Names names, DistinctSketch blank) {
    this.names = names;
    this.blank = blank;
    maxListed = Math.min(MAX_LISTED, blank.exactLimit());
  }

  /** A group's id is its number over its partition's. */
  static int idOf(int partition, int group) {
    return group << BITS | partition;
  }

  /** The partition of the group that has this id. */
  static int of(int id) {
    return id & (COUNT - 1);
  }

  /** The group's number within its partition. */
  static int groupOf(int id) {
    return id >>> BITS;
  }

  synchronized void addEmptyRows(int[] groups, int from, int count) {
    for (int i = from; i < from + count; i++) {
      if (groups[i] >= emptyRows.length) {
        emptyRows = Arrays.copyOf(emptyRows, 2 * groups[i] + 1);
      }
      emptyRows[groups[i]]++;
    }
  }

  synchronized void add(int[] groups, long[] hashes, int from, int count, Workspace space) {
    list.addAll(groups, hashes, from, count);
    if (isSortDue()) {
      kept = sort(space);
      list.addAll(space.groups, space.hashes, 0, kept);
    }
  }

  /**
   * A sort's cost is repaid by as many new values, so the list's size follows the groups'. Their
   * number is read without its lock, since an old one only brings the sort forward.
   */
  private boolean isSortDue() {
    long groups = names.size();
    long backlog = Math.max(kept + groups, Math.min(RUN * groups, MAX_RUNS));
    return list.size() - kept >= Math.max(MIN_BACKLOG, backlog);
  }

  /** Settles the counts once all rows are added, and lets go of what is not needed. */
  void finish(double confidence, boolean keepsSketches, Workspace space) {
    kept = names.size() > 0 ? sort(space) : 0;
    estimates = new Estimate[sketches.size()];
    for (int group = 0; group < size(); group++) {
      if (listed[group] < 0) {
        estimates[~listed[group]] =
            sketches.get(~listed[group]).estimate(confidence).atMost(values[group]);
      }
    }
    if (keepsSketches) {
      list.addAll(space.groups, space.hashes, 0, kept);
      starts = new int[size()];
      for (int group = 1; group < size(); group++) {
        starts[group] = starts[group - 1] + Math.max(0, listed[group - 1]);
      }
    } else {
      list = new GroupedHashes();
      sketches.clear();
    }
  }

  int size() {
    return listed.length;
  }

  Names names() {
    return names;
  }

  /** A group's count, once finished. */
  long count(int group) {
    return listed[group] >= 0 ? listed[group] : estimates[~listed[group]].value();
  }

  long rows(int group) {
    return values[group] + (group < emptyRows.length ? emptyRows[group] : 0);
  }

  /** Reads what {@link #group} will, but for the name's bytes. */
  long touch(int group) {
    return values[group] + listed[group] + names.start(group);
  }

  /** A group, once finished. */
  Group group(int group, int keyCount) {
    return new Group(
        GroupName.split(names.get(group), keyCount),
        rows(group),
        listed[group] >= 0 ? Estimate.exactly(listed[group]) : estimates[~listed[group]]);
  }

  /** The bytes of a group's sketch, once finished, if sketches are kept. */
  byte[] sketch(int group, Workspace space) {
    if (listed[group] < 0) {
      return sketches.get(~listed[group]).toBytes();
    }
    space.reserve(listed[group]);
    list.copyHashes(starts[group], listed[group], space.hashes);
    return SketchParts.toBytesWith(blank, space.hashes, 0, listed[group]);
  }

  /**
   * Empties the list. Large groups' hashes go to their sketches, and small groups' distinct ones to
   * the start of the workspace.
   *
   * @return how many are in the workspace
   */
  private int sort(Workspace space) {
    int groups;
    synchronized (names) {
      groups = names.size();
    }
    if (size() < groups) {
      values = Arrays.copyOf(values, groups);
      listed = Arrays.copyOf(listed, groups);
    }
    space.reserve(list.size());
    space.clear(size(), maxListed);
    list.drainSorted(space.hashes, space.ends, size());
    int end = 0;
    for (int group = 0, start = 0; group < size(); start = space.ends[group++]) {
      end = settle(group, start, space.ends[group], end, space);
    }
    return end;
  }

  /** Deals with one group's hashes. Those that it keeps move down to {@code first}. */
  private int settle(int group, int from, int to, int first, Workspace space) {
    values[group] += to - from - Math.max(0, listed[group]);
    if (listed[group] == to - from) {
      // Nothing is new, as in all but the latest days of rows that come in the order of time.
      System.arraycopy(space.hashes, from, space.hashes, first, to - from);
      Arrays.fill(space.groups, first, first + to - from, group);
      return first + to - from;
    } else if (listed[group] < 0) {
      sketches.get(~listed[group]).addHashes(space.hashes, from, to - from);
      return first;
    }
    int count = space.keepDistinct(from, to, first, maxListed, group);
    if (count <= maxListed) {
      listed[group] = count;
      return first + count;
    }
    // The longer run goes first, which shows the sketch that it need not start with an exact set.
    DistinctSketch sketch = blank.copy();
    sketch.addHashes(space.hashes, from, to - from);
    sketch.addHashes(space.hashes, first, maxListed);
    listed[group] = ~sketches.size();
    sketches.add(sketch);
    return first;
  }
}
