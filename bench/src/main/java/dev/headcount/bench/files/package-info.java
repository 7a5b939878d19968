/** Benchmarks of counting files. */
@NullMarked
package dev.headcount.bench.files;

import org.jspecify.annotations.NullMarked;
