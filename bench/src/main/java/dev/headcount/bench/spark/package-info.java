/** Spark aggregation against Spark's own functions. */
@NullMarked
package dev.headcount.bench.spark;

import org.jspecify.annotations.NullMarked;
