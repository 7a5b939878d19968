package dev.headcount.analysis.groups;

import dev.headcount.analysis.tables.TableRow;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;

/**
 * Each group with the bytes of its sketch, in order. Other threads make them a few pages ahead of
 * the one that writes them, so they are never all in memory.
 */
final class TableRows implements Iterator<TableRow> {
  private static final int PAGE = 256;

  private final SortedGroups groups;

  /** On two cores, futures would otherwise start a thread for each page. Idle ones end. */
  private final ForkJoinPool pool;

  private final SketchConverter converter;
  private final Deque<CompletableFuture<List<TableRow>>> ahead = new ArrayDeque<>();
  private Iterator<TableRow> page = Collections.emptyIterator();
  private int started;

  TableRows(SortedGroups groups, int threads, SketchConverter converter) {
    this.groups = groups;
    pool = new ForkJoinPool(threads);
    this.converter = converter;
  }

  @Override
  public boolean hasNext() {
    return page.hasNext() || !ahead.isEmpty() || started < groups.size();
  }

  @Override
  public TableRow next() {
    if (!page.hasNext()) {
      while (ahead.size() <= 2 * pool.getParallelism() && started < groups.size()) {
        int from = started;
        int to = Math.min(from + PAGE, groups.size());
        ahead.add(CompletableFuture.supplyAsync(() -> groups.tableRows(from, to, converter), pool));
        started = to;
      }
      try {
        page = ahead.remove().join().iterator();
      } catch (CompletionException e) {
        if (e.getCause() instanceof OutOfMemoryError error) {
          throw error;
        } else if (e.getCause() instanceof RuntimeException failure) {
          throw failure;
        }
        throw e;
      }
    }
    return page.next();
  }
}
