/** A job to run and to copy from. */
@NullMarked
package dev.headcount.spark.example;

import org.jspecify.annotations.NullMarked;
