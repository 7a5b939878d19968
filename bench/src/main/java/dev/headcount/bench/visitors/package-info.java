/** The benchmarks of counting a site's visitors. */
@NullMarked
package dev.headcount.bench.visitors;

import org.jspecify.annotations.NullMarked;
