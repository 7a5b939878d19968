/** The SQL functions as Catalyst expressions. Public only so that Spark can reach them. */
@NullMarked
package dev.headcount.spark.expression;

import org.jspecify.annotations.NullMarked;
