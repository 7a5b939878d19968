/** The Redis protocol, the keyspace, its log and its snapshots. */
@NullMarked
package dev.headcount.server;

import org.jspecify.annotations.NullMarked;
