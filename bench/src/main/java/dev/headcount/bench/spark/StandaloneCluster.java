package dev.headcount.bench.spark;

import dev.headcount.testkit.RealRedis;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** A standalone master and two workers of one core each, as processes on loopback. */
final class StandaloneCluster implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String UI_FILTER = "org.apache.spark.ui.JWSFilter";

  private final Path home;
  private final int port = RealRedis.freePort();
  private final List<Process> processes = new ArrayList<>();

  /** Lays out a Spark home, where workers look for their executors' jars. */
  StandaloneCluster(Path home) throws IOException {
    this.home = home;
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (String jar : SparkJvm.sparkClassPath().split(File.pathSeparator, -1)) {
      Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
    }
  }

  void start() throws IOException, InterruptedException {
    daemon("master", "master.Master", "--port", String.valueOf(port));
    await("master", "I have been elected leader");
    for (String worker : List.of("worker-1", "worker-2")) {
      String folder = home.resolve(worker).toString();
      daemon(worker, "worker.Worker", "--cores", "1", "--memory", "1g", "-d", folder, url());
    }
    await("worker-1", "Successfully registered");
    await("worker-2", "Successfully registered");
  }

  /** Submits a class of the finished jar. Its output is the log {@code driver}. */
  Process submit(String mainClass, String... arguments) throws IOException {
    var command = new ArrayList<>(List.of("org.apache.spark.deploy.SparkSubmit"));
    command.addAll(List.of("--master", url(), "--class", mainClass));
    command.addAll(List.of("--conf", "spark.sql.files.maxPartitionBytes=16m"));
    command.add(SparkJvm.JAR.toString());
    command.addAll(List.of(arguments));
    return launch("driver", command);
  }

  /** Kills the executors of the first worker, and says how many there were. */
  long killExecutor() {
    return processes.get(1).children().filter(ProcessHandle::destroyForcibly).count();
  }

  String log(String name) throws IOException {
    return Files.readString(logFile(name));
  }

  /** Waits until a process's log has a match. */
  void await(String name, String regex) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!Pattern.compile(regex).matcher(log(name)).find()) {
      if (System.nanoTime() > deadline || !processes.stream().allMatch(Process::isAlive)) {
        throw new IOException(logFile(name) + " does not say " + regex);
      }
      Thread.sleep(100);
    }
  }

  @Override
  public void close() {
    for (Process process : processes) {
      List<ProcessHandle> executors = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      executors.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private String url() {
    return "spark://127.0.0.1:" + port;
  }

  private Path logFile(String name) {
    return home.resolve(name + ".log");
  }

  /** A daemon's web pages cannot be switched off, so they are locked with a key that nobody has. */
  private void daemon(String name, String type, String... arguments) throws IOException {
    String key = Base64.getUrlEncoder().encodeToString(new SecureRandom().generateSeed(48));
    var command = new ArrayList<>(List.of("-Dspark.master.rest.enabled=false"));
    command.add("-Dspark.ui.filters=" + UI_FILTER);
    command.add("-Dspark." + UI_FILTER + ".param.secretKey=" + key);
    command.add("org.apache.spark.deploy." + type);
    command.addAll(List.of("--host", "127.0.0.1", "--webui-port", "0"));
    command.addAll(List.of(arguments));
    launch(name, command);
  }

  private Process launch(String name, List<String> command) throws IOException {
    ProcessBuilder builder = SparkJvm.command(List.of(), command).directory(home.toFile());
    builder.environment().put("SPARK_HOME", home.toString());
    builder.environment().put("SPARK_SCALA_VERSION", "2.13");
    builder.environment().put("SPARK_LOCAL_DIRS", home.resolve("scratch").toString());
    Process process =
        builder.redirectErrorStream(true).redirectOutput(logFile(name).toFile()).start();
    processes.add(process);
    return process;
  }
}
