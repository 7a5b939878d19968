/** Errors and coverage, against the true count. */
@NullMarked
package dev.headcount.bench.accuracy;

import org.jspecify.annotations.NullMarked;
