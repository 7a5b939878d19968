/** Counts, groups, profiles and other questions about files. */
@NullMarked
package dev.headcount.analysis;

import org.jspecify.annotations.NullMarked;
