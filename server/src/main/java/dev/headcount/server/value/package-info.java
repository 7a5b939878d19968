/** Keys' names, and the values that need nothing of a database: sets and filters. */
@NullMarked
package dev.headcount.server.value;

import org.jspecify.annotations.NullMarked;
