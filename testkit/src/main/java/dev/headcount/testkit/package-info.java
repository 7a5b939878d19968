/** Real programs and data for tests and benchmarks to hold Headcount against. */
@NullMarked
package dev.headcount.testkit;

import org.jspecify.annotations.NullMarked;
