/** The HTTP API and the dashboard. */
@NullMarked
package dev.headcount.visitors.http;

import org.jspecify.annotations.NullMarked;
