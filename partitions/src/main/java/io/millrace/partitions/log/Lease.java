package io.millrace.partitions.log;

import java.time.Duration;
import java.time.Instant;

/**
 * A claim that lapses unless its holder renews it within the term. A refresh keeps its lease in a {@link LeaseFile}.
 * A stream keeps its lease in its commits, each of which renews it.
 */
public record Lease(String holder, Instant since, Instant renewed, Duration term) {
    public boolean isLive(Instant now) {
        return !renewed.plus(term).isBefore(now);
    }
}
