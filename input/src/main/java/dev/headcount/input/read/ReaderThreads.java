package dev.headcount.input.read;

import dev.headcount.input.Batch;
import dev.headcount.input.InputException;
import dev.headcount.input.Range;
import dev.headcount.input.Sequencer;
import dev.headcount.input.Sink;
import dev.headcount.input.SourceReader;
import dev.headcount.input.SourceReader.Summary;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one read. Helpers join the caller's thread unless the input is small.
 *
 * <p>A thread takes a source that nobody has opened, since a compressed one can only be unpacked by
 * one thread; when none is left it helps with an open one. To read in order, all threads stay on
 * one source. A failure stops its own source and later ones, so the earliest one is what is
 * reported.
 */
final class ReaderThreads<S extends Sink> {
  /**
   * The caller reads alone until it has passed one of these. Before that the JIT needs a core, and
   * threads slow each other down, as they share the counters of code that is not yet optimised.
   */
  private static final int BATCHES_ALONE = 100;

  private static final long NANOS_ALONE = 50_000_000;

  private final Input input;
  private final Opener opener;
  private final Supplier<S> newSink;
  private final boolean inOrder;
  private final List<Thread> helpers = new ArrayList<>();
  private final List<S> sinks = new ArrayList<>();
  private final List<Job> active = new ArrayList<>();
  private final List<Job> jobs = new ArrayList<>();

  private long batches;
  private long firstBatchNanos;
  private int failedIndex = Integer.MAX_VALUE;
  private @Nullable Throwable failure;

  /** A source, and the threads that are on it. */
  private static final class Job {
    final int index;
    final Sequencer deliveries = new Sequencer();

    /**
     * Is let go once it is closed, since a folder may have very many, each with its file's head.
     */
    @Nullable SourceReader reader;

    @Nullable Summary summary;
    int threads;
    boolean isDrained;
    volatile boolean isCancelled;

    Job(int index) {
      this.index = index;
    }

    void cancel() {
      isCancelled = true;
      deliveries.cancel();
      if (reader != null) {
        reader.cancel();
      }
    }
  }

  /** One thread's way from a source to its sink. */
  private final class Delivery implements SourceReader.Receiver {
    private final Job job;
    private final S sink;
    private final boolean isCaller;

    Delivery(Job job, S sink, boolean isCaller) {
      this.job = job;
      this.sink = sink;
      this.isCaller = isCaller;
    }

    @Override
    public boolean takesUnparsed() {
      return sink.takesUnparsed();
    }

    @Override
    public boolean takesWeights() {
      return !inOrder && sink.takesWeights();
    }

    @Override
    public boolean treatsAlike(int column, Range range) {
      return sink.treatsAlike(column, range);
    }

    @Override
    public boolean accept(Batch batch, long part, boolean endsPart) throws IOException {
      if (isCaller && isTimeForHelpers()) {
        startHelpers();
      }
      sink.prepare(batch);
      if (job.isCancelled || (inOrder && !job.deliveries.await(part))) {
        return false;
      }
      sink.accept(batch);
      if (inOrder && endsPart) {
        job.deliveries.pass();
      }
      return true;
    }
  }

  ReaderThreads(Input input, Opener opener, Supplier<S> newSink, boolean inOrder) {
    this.input = input;
    this.opener = opener;
    this.newSink = newSink;
    this.inOrder = inOrder;
  }

  /** Reads everything, and returns the sources' summaries in order. */
  List<Summary> run() throws IOException {
    work(addSink(), true);
    for (Thread helper : helpers) {
      join(helper);
    }
    if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    }
    List<Summary> summaries = new ArrayList<>();
    for (Job job : jobs) {
      summaries.add(Objects.requireNonNull(job.summary));
    }
    return summaries;
  }

  List<S> sinks() {
    return sinks;
  }

  private S addSink() {
    sinks.add(newSink.get());
    return sinks.get(sinks.size() - 1);
  }

  private boolean isTimeForHelpers() {
    if (batches++ == 0) {
      firstBatchNanos = System.nanoTime();
    }
    return batches >= BATCHES_ALONE || System.nanoTime() - firstBatchNanos > NANOS_ALONE;
  }

  private void startHelpers() {
    while (sinks.size() < input.settings().threads()) {
      S sink = addSink();
      var helper = new Thread(() -> work(sink, false), "reader-" + sinks.size());
      helper.setDaemon(true);
      helpers.add(helper);
      helper.start();
    }
  }

  private void work(S sink, boolean isCaller) {
    for (Job job = nextJob(); job != null; job = nextJob()) {
      try {
        readerOf(job).read(new Delivery(job, sink, isCaller));
      } catch (IOException | RuntimeException | Error e) {
        fail(job.index, e);
      } finally {
        leave(job);
      }
    }
  }

  private SourceReader readerOf(Job job) throws IOException {
    SourceReader reader = job.reader;
    if (reader == null) {
      reader = opener.open(input.request(job.index, inOrder));
      synchronized (this) {
        job.reader = reader;
        if (job.index >= failedIndex) {
          job.cancel();
        }
        notifyAll();
      }
    }
    return reader;
  }

  private synchronized @Nullable Job nextJob() {
    while (true) {
      boolean hasUnopened = jobs.size() < input.sources().size() && failure == null;
      if (hasUnopened && (!inOrder || active.isEmpty())) {
        var job = new Job(jobs.size());
        jobs.add(job);
        active.add(job);
        job.threads++;
        return job;
      }
      Job neediest = null;
      for (Job job : active) {
        boolean isOpen = job.reader != null && !job.isDrained && job.index < failedIndex;
        if (isOpen && (neediest == null || job.threads < neediest.threads)) {
          neediest = job;
        }
      }
      if (neediest != null) {
        neediest.threads++;
        return neediest;
      }
      if (active.isEmpty() || !awaitChange()) {
        return null;
      }
    }
  }

  private synchronized void leave(Job job) {
    job.isDrained = true;
    if (--job.threads == 0) {
      active.remove(job);
      SourceReader reader = job.reader;
      job.reader = null;
      try {
        if (reader != null) {
          reader.close();
          job.summary = job.index < failedIndex ? reader.summary() : null;
        }
      } catch (IOException | RuntimeException | Error e) {
        fail(job.index, e);
      }
      notifyAll();
    }
  }

  private synchronized void fail(int index, Throwable cause) {
    boolean isEarlier = cause instanceof InputException bad && bad.precedes(failure);
    if (index < failedIndex || (index == failedIndex && isEarlier)) {
      failedIndex = index;
      failure = cause;
    }
    for (Job job : active) {
      if (job.index >= failedIndex) {
        job.cancel();
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  private synchronized boolean awaitChange() {
    try {
      wait();
      return true;
    } catch (InterruptedException e) {
      interrupted();
      return false;
    }
  }

  private void join(Thread helper) {
    try {
      helper.join();
    } catch (InterruptedException e) {
      interrupted();
    }
  }

  private void interrupted() {
    Thread.currentThread().interrupt();
    fail(0, new InterruptedIOException("interrupted"));
  }
}
