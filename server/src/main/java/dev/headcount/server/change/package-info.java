/** The changes that each type of value can undergo. */
@NullMarked
package dev.headcount.server.change;

import org.jspecify.annotations.NullMarked;
