package dev.headcount.bench.spark;

import dev.headcount.testkit.Prerequisites;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts JVMs with Spark's jars, which clash with this one's, and as spark-submit would. */
final class SparkJvm {
  static final Path MODULE = Prerequisites.projectRoot().resolve("spark");
  static final Path JAR = MODULE.resolve("target/headcount-spark.jar");

  private SparkJvm() {}

  static String sparkClassPath() throws IOException {
    return Files.readString(MODULE.resolve("target/spark.classpath")).strip();
  }

  /** A JVM with Spark's default 1 GB of heap, which listens on loopback alone. */
  static ProcessBuilder command(List<Path> ownClasses, List<String> mainAndArguments)
      throws IOException {
    var classPath = new ArrayList<>(List.of(sparkClassPath()));
    ownClasses.forEach(path -> classPath.add(path.toString()));
    var command = new ArrayList<String>();
    command.add(Prerequisites.java());
    command.addAll(List.of("-Xmx1g", "@" + MODULE.resolve("java.options")));
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(mainAndArguments);
    var builder = new ProcessBuilder(command);
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return builder;
  }
}
