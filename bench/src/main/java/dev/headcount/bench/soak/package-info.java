/** A long mixed load on both servers. */
@NullMarked
package dev.headcount.bench.soak;

import org.jspecify.annotations.NullMarked;
