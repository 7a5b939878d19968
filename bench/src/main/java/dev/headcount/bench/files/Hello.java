package dev.headcount.bench.files;

/** The least that a Java process can do: the yardstick for start-up. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) {
    System.out.println("Hello");
  }
}
