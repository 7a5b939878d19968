/** The commands on strings, bitmaps, sets and keys of any type. */
@NullMarked
package dev.headcount.server.command.data;

import org.jspecify.annotations.NullMarked;
