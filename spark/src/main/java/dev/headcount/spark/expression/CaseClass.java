package dev.headcount.spark.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** What Scala writes for a case class, and Spark needs to copy, hash and compare a node. */
public interface CaseClass extends Product {
  /** The arguments of the class's one public constructor. */
  List<Object> elements();

  @Override
  default int productArity() {
    return elements().size();
  }

  @Override
  default Object productElement(int index) {
    return elements().get(index);
  }

  @Override
  default boolean canEqual(@Nullable Object other) {
    return getClass().isInstance(other);
  }

  /** The body of {@code equals}, which an interface cannot provide. */
  default boolean isSameAs(@Nullable Object other) {
    return other instanceof CaseClass node && canEqual(node) && elements().equals(node.elements());
  }
}
