/** Logs and event files in, each hit once. */
@NullMarked
package dev.headcount.visitors.ingest;

import org.jspecify.annotations.NullMarked;
