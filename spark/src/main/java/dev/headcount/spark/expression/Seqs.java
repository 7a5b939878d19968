package dev.headcount.spark.expression;

import java.util.List;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Between Scala's sequences and Java's lists. */
public final class Seqs {
  private Seqs() {}

  public static <T> List<T> list(Seq<T> seq) {
    return CollectionConverters.asJava(seq);
  }

  public static <T> Seq<T> seq(List<? extends T> list) {
    return CollectionConverters.<T>asScala(List.copyOf(list)).toList();
  }
}
