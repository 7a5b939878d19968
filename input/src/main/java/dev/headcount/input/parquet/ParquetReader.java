package dev.headcount.input.parquet;

import dev.headcount.input.InputException;
import dev.headcount.input.NullTokens;
import dev.headcount.input.Range;
import dev.headcount.input.Request;
import dev.headcount.input.Source;
import dev.headcount.input.SourceReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.format.RowGroup;

/**
 * Reads one Parquet file on any number of threads. They take a row group each, or a stretch of one
 * where the file has too few.
 *
 * <p>To read in order, threads would wait for a whole row group. So they take turns by the batch
 * instead: each decodes every batch, and does the larger work, the text and {@code Sink.prepare},
 * for its own alone.
 */
final class ParquetReader implements SourceReader {
  /** More would only decode the same pages more often. */
  private static final int MAX_THREADS_IN_ORDER = 4;

  private final Request request;
  private final ParquetFile file;
  private final Projection projection;
  private final List<RowRange> stretches;
  private final AtomicLong nextPart = new AtomicLong();
  private final AtomicInteger threads = new AtomicInteger();
  private long rows;

  ParquetReader(Request request, ParquetFile file, List<RowGroup> groups, Projection projection)
      throws IOException {
    this.request = request;
    this.file = file;
    this.projection = projection;
    int wanted = request.isInOrder() ? 1 : 2 * request.settings().threads();
    stretches = RowRange.cut(file, groups, projection.fields(), wanted);
    for (RowRange stretch : stretches) {
      rows += stretch.size();
    }
  }

  static InputException explain(Source source, IOException cause) {
    return cause instanceof InputException explained
        ? explained
        : new InputException(source.name() + ": " + cause.getMessage(), cause);
  }

  @Override
  public void read(Receiver receiver) throws IOException {
    if (stretches.isEmpty() || projection.fields().isEmpty()) {
      new Worker(receiver).readNothing();
    } else if (!request.isInOrder()) {
      new Worker(receiver).readStretches();
    } else if (threads.incrementAndGet() <= MAX_THREADS_IN_ORDER) {
      new Worker(receiver).readInOrder();
    }
  }

  @Override
  public Summary summary() {
    return new Summary(rows, 0, List.of(), null);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** One thread's share of the file. */
  private final class Worker {
    private final Receiver receiver;
    private final Rows reader =
        new Rows(request.source(), file, new NullTokens(request.settings()));
    private final ParquetBatch batch = new ParquetBatch(request);
    private final DictionaryUses uses = new DictionaryUses();
    private final Map<Integer, Range> alike = new HashMap<>();
    private long part = nextPart.getAndIncrement();

    Worker(Receiver receiver) {
      this.receiver = receiver;
    }

    /** Even a file without rows gives a batch, which names its columns. */
    void readNothing() throws IOException {
      if (part == 0) {
        batch.open(projection.names(), projection.fields().size(), false);
        receiver.accept(batch, 0, true);
        request.progress().accept(file.size());
      }
    }

    void readStretches() throws IOException {
      // Column by column, a wide table needs no more memory than a narrow one.
      boolean isByColumn =
          receiver.takesWeights() && request.selection().isAll() && projection.hasUniqueNames();
      int passes = isByColumn ? projection.fields().size() : 1;
      for (; part < (long) stretches.size() * passes; part = nextPart.getAndIncrement()) {
        RowRange stretch = stretches.get((int) (part / passes));
        int pass = (int) (part % passes);
        if (isWanted(stretch)) {
          open(stretch, isByColumn ? projection.only(pass) : projection, pass > 0);
          // A column's first offset is its number, which keeps a profile's columns in order.
          if (!readPart(stretch.offset() + pass)) {
            return;
          }
          reader.checkEnd();
        }
        reportProgress((double) stretch.size() / passes);
      }
    }

    void readInOrder() throws IOException {
      long number = 0;
      long offset = 0;
      for (RowRange stretch : stretches) {
        open(stretch, projection, false);
        for (; reader.hasNext(); number++) {
          Cells[] cells = reader.next();
          if (number == part) {
            batch.set(cells, offset, null);
            if (!receiver.accept(batch, part, true)) {
              return;
            }
            reportProgress(batch.size());
            part = nextPart.getAndIncrement();
          }
          offset += cells[0].size;
        }
        reader.checkEnd();
      }
    }

    /** Asks the receiver about the footer's ranges, and notes the columns that need no reading. */
    private boolean isWanted(RowRange stretch) {
      alike.clear();
      boolean asks = !request.selection().isAll() && request.settings().nullTokens().isEmpty();
      // Only the rows can show that a map's key exists, so none is skipped until one has.
      asks &= projection.fields().stream().allMatch(field -> field == null || Paths.isSeen(field));
      for (int column = 0; column < projection.fields().size() && asks; column++) {
        Range range = Statistics.rangeOf(stretch.group(), projection.fields().get(column));
        if (range != null && receiver.drops(column, range, stretch.size())) {
          return false;
        } else if (range != null && range.isFull() && receiver.treatsAlike(column, range)) {
          alike.put(column, range);
        }
      }
      return true;
    }

    private void open(RowRange stretch, Projection columns, boolean repeatsRows)
        throws IOException {
      reader.open(stretch, columns.fields(), alike);
      batch.open(columns.names(), columns.fields().size(), repeatsRows);
    }

    /** Returns false if the receiver said to stop. */
    private boolean readPart(long firstOffset) throws IOException {
      boolean weighs = receiver.takesWeights() && batch.width() == 1;
      boolean goesOn = true;
      for (long offset = firstOffset; goesOn && reader.hasNext(); ) {
        Cells[] cells = reader.next();
        if (weighs && cells[0].isDictionary) {
          uses.add(cells[0]);
        } else {
          batch.set(cells, offset, null);
          goesOn = receiver.accept(batch, part, !reader.hasNext() && uses.rows() == 0);
        }
        offset += cells[0].size;
        if (goesOn && uses.rows() > (reader.hasNext() ? DictionaryUses.MAX_ROWS : 0)) {
          batch.set(new Cells[] {uses.take()}, firstOffset, uses.weights());
          goesOn = receiver.accept(batch, part, !reader.hasNext());
        }
      }
      return goesOn;
    }

    private void reportProgress(double rowsRead) {
      request.progress().accept((long) (rowsRead / (double) rows * (double) file.size()));
    }
  }
}
