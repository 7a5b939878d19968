/** Unique visitors: time buckets, their store, an HTTP API and a dashboard. */
@NullMarked
package dev.headcount.visitors;

import org.jspecify.annotations.NullMarked;
