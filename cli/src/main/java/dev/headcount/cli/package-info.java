/** The command line: arguments in, results out. */
@NullMarked
package dev.headcount.cli;

import org.jspecify.annotations.NullMarked;
