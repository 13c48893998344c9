package io.millrace.mashup.library;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.source.Sources;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/**
 * The culture, the clock and the sources with which library functions run.
 *
 * @param clock the current time, in the time zone that M calls local
 * @param started the moment that the "fixed" clock functions give throughout an evaluation
 */
public record Context(Culture culture, Clock clock, Instant started, Sources sources) {
    public Context(Culture culture, Clock clock, Sources sources) {
        this(culture, clock, clock.instant(), sources);
    }

    /** en-US, the system clock in UTC, and no access to the outside. */
    public static Context isolated() {
        return new Context(Culture.of("en-US"), Clock.systemUTC(), Sources.NONE);
    }

    /** The clock for M. Reading the time from it, though not the zone, keeps an entity from being skipped as unchanged. */
    public Clock observedClock() {
        return new ObservedClock(clock, sources);
    }

    public ZoneId zone() {
        return clock.getZone();
    }
}
