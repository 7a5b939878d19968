/** The server beside Redis and Valkey. */
@NullMarked
package dev.headcount.bench.server;

import org.jspecify.annotations.NullMarked;
