/** Reading and merging keys on any Redis-protocol server. */
@NullMarked
package dev.headcount.remote;

import org.jspecify.annotations.NullMarked;
