/** Files and streams in, fields out, in parallel. */
@NullMarked
package dev.headcount.input;

import org.jspecify.annotations.NullMarked;
