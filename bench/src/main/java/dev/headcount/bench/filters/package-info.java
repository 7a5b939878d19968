/** Bloom filters, Count-Min sketches, {@code dedupe} and {@code top} against their peers. */
@NullMarked
package dev.headcount.bench.filters;

import org.jspecify.annotations.NullMarked;
