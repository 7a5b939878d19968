package dev.headcount.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH benchmarks, each in a fresh JVM with default flags but for the size of its heap. */
public final class Jmh {
  private Jmh() {}

  /** The median nanoseconds per operation of each method that matches, by method name. */
  public static Map<String, Double> nanos(Class<?> type, String methodRegex)
      throws RunnerException {
    return nanos(type, methodRegex, options -> options);
  }

  /** The same with changed options, such as one value of each {@code @Param}. */
  public static Map<String, Double> nanos(
      Class<?> type, String methodRegex, UnaryOperator<ChainedOptionsBuilder> changes)
      throws RunnerException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(type.getCanonicalName() + ".") + "(" + methodRegex + ")$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            // In a virtual machine, first using a page can slow allocation twentyfold.
            .jvmArgsAppend("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch")
            .warmupIterations(3)
            .warmupTime(TimeValue.milliseconds(200))
            .measurementIterations(5)
            .measurementTime(TimeValue.milliseconds(120))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    Map<String, Double> medians = new HashMap<>();
    for (RunResult result : new Runner(changes.apply(options).build()).run()) {
      medians.put(
          result.getPrimaryResult().getLabel(),
          result.getPrimaryResult().getStatistics().getPercentile(50));
    }
    return medians;
  }
}
