/** Reports on any source of visits. */
@NullMarked
package dev.headcount.visitors.query;

import org.jspecify.annotations.NullMarked;
