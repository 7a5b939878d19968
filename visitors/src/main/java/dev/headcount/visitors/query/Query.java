package dev.headcount.visitors.query;

import dev.headcount.visitors.Filter;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Whom to count, as a user put it.
 *
 * @param from a date or a time; null for the first visit
 * @param to a date, which is included, or a time, which is not; null for the last visit
 * @param zone the zone of dates and periods; null for the store's
 * @param filter null for everyone
 * @param confidence how often bounds hold the true count
 */
public record Query(
    @Nullable String from,
    @Nullable String to,
    @Nullable ZoneId zone,
    @Nullable Filter filter,
    double confidence) {}
