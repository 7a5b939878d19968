/** Benchmarks against the peers, side by side in one run. */
@NullMarked
package dev.headcount.bench;

import org.jspecify.annotations.NullMarked;
