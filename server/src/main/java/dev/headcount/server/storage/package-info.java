/** The log and the snapshot, which bring the keyspace back after a restart. */
@NullMarked
package dev.headcount.server.storage;

import org.jspecify.annotations.NullMarked;
