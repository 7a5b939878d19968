/** The SQLite file that keeps a sketch for each bucket of time. */
@NullMarked
package dev.headcount.visitors.store;

import org.jspecify.annotations.NullMarked;
