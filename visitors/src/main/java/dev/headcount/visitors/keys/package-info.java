/** Visits that a site already keeps as daily PFADD keys. */
@NullMarked
package dev.headcount.visitors.keys;

import org.jspecify.annotations.NullMarked;
