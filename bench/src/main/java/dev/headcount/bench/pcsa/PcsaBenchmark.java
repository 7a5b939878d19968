package dev.headcount.bench.pcsa;

import dev.headcount.sketch.Pcsa;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.datasketches.cpc.CpcSketch;
import org.apache.datasketches.cpc.CpcUnion;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * PCSA beside DataSketches' CPC. Adds start from an empty sketch, and the other work goes through
 * 30 different sketches, so that a branch predictor cannot learn one.
 */
@State(Scope.Thread)
public class PcsaBenchmark {
  private static final int VALUES = 1 << 20;
  private static final int SKETCHES = 30;

  @Param("13")
  public int precision;

  /** The values in each of the 30 sketches. */
  @Param("200000")
  public int count;

  private final List<Pcsa> ours = new ArrayList<>();
  private final List<CpcSketch> theirs = new ArrayList<>();
  private final List<byte[]> ourBytes = new ArrayList<>();
  private final List<byte[]> theirBytes = new ArrayList<>();
  private long[] ids;
  private String[] strings;
  private int turn;

  @Setup
  public void fill() {
    var random = new SplittableRandom(1);
    for (int i = 0; i < SKETCHES; i++) {
      var pcsa = Pcsa.create(precision);
      var cpc = new CpcSketch(precision);
      for (long value : random.longs(count).toArray()) {
        pcsa.addHash(value);
        cpc.update(value);
      }
      ours.add(pcsa);
      theirs.add(cpc);
      ourBytes.add(pcsa.toBytes());
      if (PcsaSuite.PEERS_CAN_SAVE) {
        theirBytes.add(cpc.toByteArray());
      }
    }
    ids = random.longs(VALUES, 1_000_000_000L, 10_000_000_000L).toArray();
    strings = new String[VALUES];
    for (int i = 0; i < VALUES; i++) {
      strings[i] = "user-" + ids[i];
    }
  }

  @Benchmark
  @OperationsPerInvocation(VALUES)
  public Object longOurs() {
    var sketch = Pcsa.create(precision);
    for (long id : ids) {
      sketch.add(id);
    }
    return sketch;
  }

  @Benchmark
  @OperationsPerInvocation(VALUES)
  public Object longCpc() {
    var sketch = new CpcSketch(precision);
    for (long id : ids) {
      sketch.update(id);
    }
    return sketch;
  }

  @Benchmark
  @OperationsPerInvocation(VALUES)
  public Object stringOurs() {
    var sketch = Pcsa.create(precision);
    for (String string : strings) {
      sketch.add(string);
    }
    return sketch;
  }

  @Benchmark
  @OperationsPerInvocation(VALUES)
  public Object stringCpc() {
    var sketch = new CpcSketch(precision);
    for (String string : strings) {
      sketch.update(string);
    }
    return sketch;
  }

  @Benchmark
  public Object unionOurs() {
    return Pcsa.union(ours).estimate();
  }

  @Benchmark
  public double unionCpc() {
    var union = new CpcUnion(precision);
    theirs.forEach(union::update);
    return union.getResult().getEstimate();
  }

  @Benchmark
  public Object writeOurs() {
    return ours.get(next()).toBytes();
  }

  @Benchmark
  public Object writeCpc() {
    return theirs.get(next()).toByteArray();
  }

  @Benchmark
  public Object readOurs() {
    return Pcsa.fromBytes(ourBytes.get(next()));
  }

  @Benchmark
  public Object readCpc() {
    return CpcSketch.heapify(theirBytes.get(next()));
  }

  private int next() {
    turn = (turn + 1) % SKETCHES;
    return turn;
  }
}
