/** The Redis protocol: bytes to requests, and replies to bytes. */
@NullMarked
package dev.headcount.server.protocol;

import org.jspecify.annotations.NullMarked;
