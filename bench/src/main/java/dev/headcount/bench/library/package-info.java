/** HyperLogLog against hash4j and DataSketches. */
@NullMarked
package dev.headcount.bench.library;

import org.jspecify.annotations.NullMarked;
