package dev.headcount.bench.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.headcount.sketch.HyperLogLog;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Adds values that a sketch has not seen. Each call starts from a copy of a sketch that already
 * holds {@code before} others, and adds more values than a branch predictor can learn.
 *
 * <p>A method's name is the work, then who does it. Each has its own loop, so that no call site is
 * shared between libraries.
 */
@State(Scope.Thread)
@OperationsPerInvocation(AddBenchmark.VALUES)
public class AddBenchmark {
  static final int VALUES = 1 << 18;

  private static final Hasher64 KOMIHASH = Hashing.komihash5_0();
  private static final Hasher64 WYHASH = Hashing.wyhashFinal4();

  @Param("0")
  public int before;

  /** The text before each string's number, which sets its length and alphabet. */
  @Param("user-")
  public String prefix;

  @Param("14")
  public int precision;

  private HyperLogLog ours;
  private com.dynatrace.hash4j.distinctcount.HyperLogLog hll;
  private UltraLogLog ull;
  private HllSketch dataSketches;

  private long[] hashes;
  private byte[] bytes;
  private long[] ids;
  private String[] strings;

  @Setup
  public void fill() {
    var random = new SplittableRandom(1);
    ours = HyperLogLog.create(precision);
    hll = com.dynatrace.hash4j.distinctcount.HyperLogLog.create(precision);
    ull = UltraLogLog.create(precision);
    dataSketches = new HllSketch(precision, TgtHllType.HLL_8);
    for (int i = 0; i < before; i++) {
      long hash = random.nextLong();
      ours.addHash(hash);
      hll.add(hash);
      ull.add(hash);
      dataSketches.update(hash);
    }
    hashes = random.longs(VALUES).toArray();
    bytes = new byte[Long.BYTES * VALUES];
    ByteBuffer.wrap(bytes).asLongBuffer().put(hashes);
    ids = random.longs(VALUES, 1_000_000_000L, 10_000_000_000L).toArray();
    strings = new String[VALUES];
    for (int i = 0; i < VALUES; i++) {
      strings[i] = new String((prefix + ids[i]).getBytes(UTF_8), UTF_8);
    }
  }

  @Benchmark
  public Object hashOurs() {
    var sketch = ours.copy();
    for (long hash : hashes) {
      sketch.addHash(hash);
    }
    return sketch;
  }

  @Benchmark
  public Object batchOurs() {
    var sketch = ours.copy();
    sketch.addHashes(hashes);
    return sketch;
  }

  @Benchmark
  public Object hashHash4jHll() {
    var sketch = hll.copy();
    for (long hash : hashes) {
      sketch.add(hash);
    }
    return sketch;
  }

  @Benchmark
  public Object hashHash4jUll() {
    var sketch = ull.copy();
    for (long hash : hashes) {
      sketch.add(hash);
    }
    return sketch;
  }

  @Benchmark
  public Object bytesOurs() {
    var sketch = ours.copy();
    for (int at = 0; at < bytes.length; at += Long.BYTES) {
      sketch.add(bytes, at, Long.BYTES);
    }
    return sketch;
  }

  @Benchmark
  public Object bytesHash4jHll() {
    var sketch = hll.copy();
    for (int at = 0; at < bytes.length; at += Long.BYTES) {
      sketch.add(WYHASH.hashBytesToLong(bytes, at, Long.BYTES));
    }
    return sketch;
  }

  @Benchmark
  public Object bytesHash4jUll() {
    var sketch = ull.copy();
    for (int at = 0; at < bytes.length; at += Long.BYTES) {
      sketch.add(KOMIHASH.hashBytesToLong(bytes, at, Long.BYTES));
    }
    return sketch;
  }

  /** DataSketches takes no slice; a long is its quickest way to hash eight bytes. */
  @Benchmark
  public Object bytesDataSketches() {
    var sketch = dataSketches.copy();
    for (long word : hashes) {
      sketch.update(word);
    }
    return sketch;
  }

  @Benchmark
  public Object stringOurs() {
    var sketch = ours.copy();
    for (String string : strings) {
      sketch.add(string);
    }
    return sketch;
  }

  @Benchmark
  public Object stringHash4jHll() {
    var sketch = hll.copy();
    for (String string : strings) {
      sketch.add(WYHASH.hashCharsToLong(string));
    }
    return sketch;
  }

  @Benchmark
  public Object stringHash4jUll() {
    var sketch = ull.copy();
    for (String string : strings) {
      sketch.add(KOMIHASH.hashCharsToLong(string));
    }
    return sketch;
  }

  @Benchmark
  public Object stringDataSketches() {
    var sketch = dataSketches.copy();
    for (String string : strings) {
      sketch.update(string);
    }
    return sketch;
  }

  /** Its peers are the string methods with an empty prefix: they get the text ready-made. */
  @Benchmark
  public Object longOurs() {
    var sketch = ours.copy();
    for (long id : ids) {
      sketch.add(id);
    }
    return sketch;
  }
}
