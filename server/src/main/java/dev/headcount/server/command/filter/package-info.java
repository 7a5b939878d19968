/** The commands on Bloom filters and Count-Min sketches. */
@NullMarked
package dev.headcount.server.command.filter;

import org.jspecify.annotations.NullMarked;
