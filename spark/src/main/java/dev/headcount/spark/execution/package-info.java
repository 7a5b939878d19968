/** Our operators for both stages of aggregation. Public only so that Spark can reach it. */
@NullMarked
package dev.headcount.spark.execution;

import org.jspecify.annotations.NullMarked;
