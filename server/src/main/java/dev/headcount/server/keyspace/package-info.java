/** Keys, their values and expiry times, and the records that describe each change to them. */
@NullMarked
package dev.headcount.server.keyspace;

import org.jspecify.annotations.NullMarked;
