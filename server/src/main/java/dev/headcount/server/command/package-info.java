/** What each command does. Nothing here knows of sockets or disks. */
@NullMarked
package dev.headcount.server.command;

import org.jspecify.annotations.NullMarked;
