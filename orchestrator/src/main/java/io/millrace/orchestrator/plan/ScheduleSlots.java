package io.millrace.orchestrator.plan;

import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.settings.Schedule;
import java.text.ParseException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/**
 * The moments of a schedule. A time that a change of the clocks skips runs when they change, and one that comes twice
 * runs the first time. A schedule for every hour simply goes on.
 */
public final class ScheduleSlots {
    private ScheduleSlots() {}

    /** Why a schedule cannot be used, if it cannot. */
    public static Optional<String> objection(Schedule schedule) {
        try {
            next(schedule, Instant.EPOCH);
            return Optional.empty();
        } catch (DefinitionException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    /** Up to {@code count} slots, the first after a moment. */
    public static List<Instant> upcoming(Schedule schedule, Instant after, int count) {
        return Stream.iterate(next(schedule, after), Optional::isPresent, slot -> next(schedule, slot.orElseThrow()))
                .limit(count)
                .map(Optional::orElseThrow)
                .toList();
    }

    public static Optional<Instant> next(Schedule schedule, Instant after) {
        String text = schedule.cron();
        CronExpression cron = text == null ? null : parse(text, schedule.place());
        if (!schedule.enabled()) {
            return Optional.empty();
        }
        if (text != null && cron != null && text.matches("\\s*\\S+\\s+\\S+\\s+(\\*|[*0]/1|0-23)\\s.*")) {
            return nextOfEveryHour(cron, schedule.zone(), after);
        }
        LocalDateTime local = LocalDateTime.ofInstant(after, schedule.zone());
        while (true) {
            Optional<LocalDateTime> next = cron == null ? next(schedule, local) : next(cron, local);
            if (next.isEmpty()) {
                return Optional.empty();
            }
            local = next.get();
            ZoneOffsetTransition change = schedule.zone().getRules().getTransition(local);
            Instant slot = change != null && change.isGap()
                    ? change.getInstant()
                    : local.atZone(schedule.zone()).toInstant();
            if (slot.isAfter(after)) {
                return Optional.of(slot);
            }
        }
    }

    private static Optional<Instant> nextOfEveryHour(CronExpression cron, ZoneId zone, Instant after) {
        Instant start = after;
        Instant bound = after;
        while (true) {
            ZoneOffset offset = zone.getRules().getOffset(start);
            Optional<Instant> slot =
                    next(cron, LocalDateTime.ofInstant(bound, offset)).map(local -> local.toInstant(offset));
            ZoneOffsetTransition change = zone.getRules().nextTransition(start);
            if (slot.isEmpty() || change == null || slot.get().isBefore(change.getInstant())) {
                return slot;
            }
            start = change.getInstant();
            bound = start.minusSeconds(1);
        }
    }

    private static Optional<LocalDateTime> next(Schedule schedule, LocalDateTime after) {
        return after.toLocalDate()
                .datesUntil(after.toLocalDate().plusDays(8))
                .filter(day -> schedule.days().contains(day.getDayOfWeek()))
                .flatMap(day -> schedule.times().stream().map(day::atTime))
                .filter(after::isBefore)
                .findFirst();
    }

    /** Quartz would drop a skipped time, so it is shown the wall clock as if that were UTC. */
    private static Optional<LocalDateTime> next(CronExpression cron, LocalDateTime after) {
        return Optional.ofNullable(cron.getNextValidTimeAfter(Date.from(after.toInstant(ZoneOffset.UTC))))
                .map(next -> LocalDateTime.ofInstant(next.toInstant(), ZoneOffset.UTC));
    }

    private static CronExpression parse(String text, String place) {
        try {
            CronExpression cron = new CronExpression(text.strip());
            cron.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
            return cron;
        } catch (ParseException e) {
            throw new DefinitionException(place + ": '" + text + "' is not a cron expression: "
                    + String.valueOf(e.getMessage()).replaceFirst("\\.$", "")
                    + ". It has six fields, from seconds to the day "
                    + "of the week, and one of the two days is '?'. \"0 0/5 * * * ?\" is every five minutes.");
        }
    }
}
