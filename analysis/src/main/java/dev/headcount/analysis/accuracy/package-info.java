/** Measures the errors of the estimators against true counts, and draws them. */
@NullMarked
package dev.headcount.analysis.accuracy;

import org.jspecify.annotations.NullMarked;
