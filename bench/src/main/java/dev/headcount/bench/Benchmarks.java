package dev.headcount.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Runs the suites or parts named in its arguments, or all, and prints Markdown tables. */
public final class Benchmarks {
  private Benchmarks() {}

  /** The suite {@code name} is {@code name.NameSuite.create()}, where this build has it. */
  private static List<Suite> suites() throws ReflectiveOperationException {
    var suites = new ArrayList<Suite>();
    for (String name :
        List.of("Library", "Accuracy", "Pcsa", "Files", "Filters", "Server", "Visitors", "Spark")) {
      String path = "dev.headcount.bench." + name.toLowerCase(Locale.ROOT) + "." + name + "Suite";
      Class<?> type = Class.forName(Benchmarks.class.getModule(), path);
      if (type != null) {
        suites.add((Suite) type.getMethod("create").invoke(null));
      }
    }
    return suites;
  }

  public static void main(String[] args) throws Exception {
    List<String> known = new ArrayList<>();
    for (Suite suite : suites()) {
      known.add(suite.name());
      suite.parts().forEach(part -> known.add(suite.name() + "/" + part.name()));
    }
    List<String> wanted = args.length == 0 ? known : List.of(args);
    if (!known.containsAll(wanted)) {
      System.err.println("bench: choose from " + String.join(" ", known));
      System.exit(2);
    }
    System.out.printf(
        "JDK %s, %d cores%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
    for (Suite suite : suites()) {
      var report = new Report(suite.name(), System.out);
      for (Suite.Part part : suite.parts()) {
        if (wanted.contains(suite.name()) || wanted.contains(suite.name() + "/" + part.name())) {
          part.body().run(report);
        }
      }
    }
  }
}
