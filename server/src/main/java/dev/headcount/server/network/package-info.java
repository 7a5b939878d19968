/** Sockets, and the rule that no reply leaves before its changes are committed. */
@NullMarked
package dev.headcount.server.network;

import org.jspecify.annotations.NullMarked;
