package io.millrace.orchestrator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.workspaces.settings.Schedule;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In Oslo, 02:00 became 03:00 on 31 March 2024, and 03:00 became 02:00 on 27 October. */
class ScheduleSlotsTest {
    private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");

    private static Schedule schedule(String when, DayOfWeek... days) {
        boolean cron = when.contains("?");
        return new Schedule(
                true,
                List.of(days),
                cron
                        ? List.of()
                        : Stream.of(when.split(" ")).map(LocalTime::parse).toList(),
                cron ? when : null,
                OSLO,
                false,
                "Flow.yaml:1:1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            06:00           | 2024-03-30T00:00+01:00 | 03-30T06:00+01 03-31T06:00+02 04-01T06:00+02
            02:30           | 2024-03-30T00:00+01:00 | 03-30T02:30+01 03-31T03:00+02 04-01T02:30+02
            0 30 2 * * ?    | 2024-03-30T00:00+01:00 | 03-30T02:30+01 03-31T03:00+02 04-01T02:30+02
            02:00 02:30 03:00 | 2024-03-31T00:00+01:00 | 03-31T03:00+02 04-01T02:00+02 04-01T02:30+02
            02:30           | 2024-10-26T12:00+02:00 | 10-27T02:30+02 10-28T02:30+01 10-29T02:30+01
            0 30 2 * * ?    | 2024-10-26T12:00+02:00 | 10-27T02:30+02 10-28T02:30+01 10-29T02:30+01
            02:30           | 2024-10-27T02:10+01:00 | 10-28T02:30+01 10-29T02:30+01 10-30T02:30+01
            0 0/30 * * * ?  | 2024-10-27T02:10+02:00 | 10-27T02:30+02 10-27T02:00+01 10-27T02:30+01
            0 0/30 * * * ?  | 2024-03-31T01:10+01:00 | 03-31T01:30+01 03-31T03:00+02 03-31T03:30+02
            0 0 6 L * ?     | 2024-01-31T06:00+01:00 | 02-29T06:00+01 03-31T06:00+02 04-30T06:00+02
            """)
    void slotsAreRightOnTheDaysThatClocksChange(String when, OffsetDateTime after, String expected) {
        DateTimeFormatter brief = DateTimeFormatter.ofPattern("MM-dd'T'HH:mmx").withZone(OSLO);
        assertThat(ScheduleSlots.upcoming(schedule(when, DayOfWeek.values()), after.toInstant(), 3).stream()
                        .map(brief::format))
                .containsExactly(expected.split(" "));
    }

    @Test
    void aWeeklySlotComesAWeekLaterAndAScheduleMayHaveNone() {
        Instant monday = Instant.parse("2024-01-01T05:00:00Z");
        assertThat(ScheduleSlots.next(schedule("06:00", DayOfWeek.MONDAY), monday))
                .contains(monday.plus(Duration.ofDays(7)));
        assertThat(ScheduleSlots.next(schedule("06:00"), monday)).isEmpty();
        assertThat(ScheduleSlots.next(schedule("0 0 * * * ? 2020"), monday)).isEmpty();
        assertThat(ScheduleSlots.objection(schedule("0 6 * * ?")))
                .get()
                .asString()
                .contains("Flow.yaml:1:1", "six fields");
    }
}
