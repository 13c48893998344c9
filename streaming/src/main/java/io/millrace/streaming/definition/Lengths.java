package io.millrace.streaming.definition;

import io.millrace.workspaces.settings.Setting;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Reads a stream's lengths of time, in microseconds. */
final class Lengths {
    private static final Duration LONGEST = Duration.ofDays(36_500);
    private static final Duration LONGEST_WINDOW = Duration.ofDays(7);

    private Lengths() {}

    static long length(Setting setting) {
        return micros(setting, setting.duration(), LONGEST, "less than 100 years");
    }

    static long lengthOrNever(Setting setting) {
        return setting.text().equalsIgnoreCase("never") ? TimePolicy.NEVER : length(setting);
    }

    /** A window's offset or a join's bound, which may be negative. */
    static long offset(Setting setting) {
        return micros(setting, setting.signedDuration(), LONGEST_WINDOW, "at most 7 days");
    }

    static long window(Setting setting) {
        if (offset(setting) <= 0) {
            throw setting.mustBe("longer than zero");
        }
        return offset(setting);
    }

    private static long micros(Setting setting, Duration length, Duration longest, String limit) {
        if (length.abs().compareTo(longest) > 0) {
            throw setting.mustBe(limit);
        }
        return TimeUnit.MICROSECONDS.convert(length);
    }
}
