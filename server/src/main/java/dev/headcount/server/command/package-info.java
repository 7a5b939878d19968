/**
 * The engine that runs commands, and those that work closely with it: PFADD's family, and the
 * commands on connections, transactions, channels and the server. Nothing here knows of sockets or
 * disks.
 */
@NullMarked
package dev.headcount.server.command;

import org.jspecify.annotations.NullMarked;
