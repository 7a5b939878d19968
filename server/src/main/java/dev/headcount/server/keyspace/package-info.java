/** The databases with their keys, strings and expiry times, and how a change edits them. */
@NullMarked
package dev.headcount.server.keyspace;

import org.jspecify.annotations.NullMarked;
