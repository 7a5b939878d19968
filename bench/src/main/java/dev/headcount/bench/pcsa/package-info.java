/** PCSA against DataSketches' CPC and Theta. */
@NullMarked
package dev.headcount.bench.pcsa;

import org.jspecify.annotations.NullMarked;
