/** Headcount's sketches in Spark: the extension, its {@code Column} functions and the writer. */
@NullMarked
package dev.headcount.spark;

import org.jspecify.annotations.NullMarked;
