package io.millrace.workspaces.settings;

import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a server refreshes a dataflow: by {@code cron}, or else at each of the times on each of the days.
 *
 * @param mailOnFailure whether the workspace's admins get an e-mail when a scheduled run fails
 * @param place where it was written, for messages
 */
public record Schedule(
        boolean enabled,
        List<DayOfWeek> days,
        List<LocalTime> times,
        @Nullable String cron,
        ZoneId zone,
        boolean mailOnFailure,
        String place) {

    static Schedule of(Setting setting, ZoneId usualZone) {
        setting.allowing("enabled", "days", "times", "timeZone", "cron", "mailOnFailure");
        String[] names = Stream.of(DayOfWeek.values()).map(Schedule::nameOf).toArray(String[]::new);
        List<DayOfWeek> days = setting.get("days").items().stream()
                .map(day -> DayOfWeek.valueOf(day.choice(names).toUpperCase(Locale.ROOT)))
                .distinct()
                .sorted()
                .toList();
        List<LocalTime> times = setting.get("times").items().stream()
                .map(Schedule::time)
                .distinct()
                .sorted()
                .toList();
        String cron = setting.optional("cron", Setting::text).orElse(null);
        if (cron != null && !(days.isEmpty() && times.isEmpty())) {
            throw setting.error("A schedule has either 'cron', or 'days' and 'times'. Remove one of the two.");
        }
        return new Schedule(
                setting.optional("enabled", Setting::flag).orElse(true),
                setting.get("days").isSet() ? days : List.of(DayOfWeek.values()),
                times,
                cron,
                setting.optional("timeZone", Setting::zone).orElse(usualZone),
                setting.optional("mailOnFailure", Setting::flag).orElse(false),
                setting.place());
    }

    private static LocalTime time(Setting time) {
        if (!time.text().matches("([01]?\\d|2[0-3]):[0-5]\\d")) {
            throw time.mustBe("times of day such as 06:00");
        }
        String[] parts = time.text().split(":", 2);
        return LocalTime.of(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    }

    /** A day as settings spell it. */
    public static String nameOf(DayOfWeek day) {
        return day.name().charAt(0) + day.name().substring(1).toLowerCase(Locale.ROOT);
    }
}
