package dev.headcount.sketch;

import java.util.Locale;

/** The kinds of {@link DistinctSketch}, for programs that let their users choose. */
public enum SketchKind {
  /** {@link HyperLogLog}: the least memory, and Redis's registers. */
  HLL,

  /** {@link Pcsa}: the fewest saved bytes, and the closest overlaps. */
  PCSA;

  /** The kind of this sketch. */
  public static SketchKind of(DistinctSketch sketch) {
    return sketch instanceof Pcsa ? PCSA : HLL;
  }

  /** The kind with this {@link #label}, in any letter case. */
  public static SketchKind named(String label) {
    for (SketchKind kind : values()) {
      if (kind.name().equalsIgnoreCase(label)) {
        return kind;
      }
    }
    throw new IllegalArgumentException("the kind of sketch must be hll or pcsa, not " + label);
  }

  /** {@code hll} or {@code pcsa}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** An empty sketch with this precision and its default exact limit. */
  public DistinctSketch create(int precision) {
    return create(precision, DistinctSketch.defaultExactLimit(precision));
  }

  /** An empty sketch with these settings. */
  public DistinctSketch create(int precision, int exactLimit) {
    return this == PCSA
        ? Pcsa.create(precision, exactLimit)
        : HyperLogLog.create(precision, exactLimit);
  }

  /** The smallest sketch whose relative standard error is at most this. */
  public DistinctSketch withError(double standardError) {
    return this == PCSA ? Pcsa.withError(standardError) : HyperLogLog.withError(standardError);
  }
}
