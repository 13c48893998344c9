package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.streaming.process.Journal;
import io.millrace.streaming.process.Message;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {
    private static final String COUNT = "groupBy: {window: {type: tumbling, size: 10s}, aggregates: {n: count()}}";

    @Test
    void aWindowWaitsForTheSlowestPartitionUntilThatIsIdle() {
        Driver driver = Driver.of("idle: 30s, outOfOrder: 0s", COUNT)
                .silence("in", 0, "0", "1")
                .at(5, 10, 11);
        assertThat(driver.silence("in", 29, "1").lines("n")).isEmpty();
        assertThat(driver.silence("in", 30, "1").lines("WindowEnd", "n")).containsExactly("10 2");

        driver.send("in", "1", Driver.event(3, "a", 1), Message.NO_ARRIVAL);
        assertThat(driver.finish().lines("WindowEnd", "n")).containsExactly("10 2", "20 1");
        assertThat(driver.errors).singleElement().asString().contains("too late");
        assertThat(driver.processor().counts("in").outOfOrder()).isOne();
    }

    @Test
    void byDefaultAnEventIsCountedOnlyInItsOwnWindow() {
        Driver driver = Driver.of("", COUNT).at(1, 11, 9, 19, 12, 8).finish();
        assertThat(driver.lines("WindowEnd", "n"))
                .as("9 is tolerated, and 12's window is open")
                .containsExactly("10 2", "20 3");
        assertThat(driver.errors)
                .singleElement()
                .asString()
                .startsWith("step: The event came too late")
                .contains("00:00:08");
        assertThat(Driver.of("onLate: adjust", COUNT)
                        .at(1, 11, 9, 19, 12, 8)
                        .finish()
                        .lines("WindowEnd", "n"))
                .containsExactly("10 2", "20 4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                COUNT,
                "groupBy: {window: {type: hopping, size: 100s, hop: 10s}, aggregates: {n: count()}}",
                "groupBy: {window: {type: sliding, size: 10s}, aggregates: {n: count()}}",
                "groupBy: {window: {type: session, timeout: 3s, maxDuration: 1m}, aggregates: {n: count()}}",
                "aggregate: {duration: 10s, aggregates: {n: count()}}",
                "join: {with: other, on: k, within: 100s}"
            })
    void anEventTooLateForAStepIsItsErrorAndStillReachesOutputsThatNeedNoTime(String step) {
        String input = "{type: http, fields: {at: datetime, k: text, v: float}, timestamp: at}";
        String yaml = "inputs: {in: " + input + ", other: " + input + "}\nsteps: {kept: {from: in, filter: '[v] > 0'}, "
                + "step: {from: kept, " + step + "}}\noutputs: {Out: kept, Timed: step}";
        Driver late = new Driver(yaml).send("other", Driver.event(50, "a", 1));
        late.send("in", Driver.event(1, "a", 1) + Driver.event(40, "a", 1) + Driver.event(2, "a", 7))
                .finish();
        Driver without = new Driver(yaml)
                .send("other", Driver.event(50, "a", 1))
                .at(1, 40)
                .finish();
        assertThat(late.lines("at")).containsExactly("1", "40", "2");
        assertThat(late.all("Timed")).isNotEmpty().isEqualTo(without.all("Timed"));
        assertThat(late.errors).singleElement().asString().contains("step: ", "too late", "\"v\":7");
    }

    @Test
    void aJournalRepeatsWhatBecameOfLateEvents() {
        Driver driver = Driver.of("idle: never", COUNT.replace("{window", "{keys: k, window"));
        driver.silence("in", 0, "0", "slow");
        IntStream.range(0, 10_000).forEach(key -> driver.send("in", Driver.event(1, "k" + key, 1)));
        assertThat(driver.save().whole()).isTrue();
        assertThat(driver.at(19, 12, 8).save().whole()).isFalse();
        driver.restart(null);
        assertThat(driver.finish().lines("k", "WindowEnd", "n"))
                .filteredOn(line -> line.startsWith("a"))
                .containsExactly("a 20 2");
        assertThat(driver.errors).hasSize(1);
    }

    @Test
    void aWindowStaysOpenForEventsOnItsEnd() {
        assertThat(Driver.of("outOfOrder: 0s", COUNT)
                        .at(10, 10)
                        .silence("in", 0, "0")
                        .silence("in", 1000, "0")
                        .lines("n"))
                .isEmpty();
    }

    @Test
    void withALateLimitTheClockClosesWindows() {
        Driver driver = Driver.of("late: 5s", COUNT).send("in", "0", Driver.event(3, "a", 1), 3);
        assertThat(driver.silence("in", 15, "0").lines("n")).isEmpty();
        assertThat(driver.silence("in", 16, "0").lines("WindowEnd", "n")).containsExactly("10 1");
    }

    @Test
    void withoutATimestampEventsGoByTheirArrival() {
        Driver driver = new Driver(
                "inputs: {in: {type: http, fields: {EventEnqueuedUtcTime: datetime}}}\nsteps: {step: {from: in, "
                        + COUNT.replace("n: count()", "last: max(EventEnqueuedUtcTime)") + "}}\noutputs: {Out: step}");
        driver.send("in", "0", "{}", 3).send("in", "0", "{}", 7).silence("in", 11, "0");
        assertThat(driver.lines("WindowEnd", "last")).containsExactly("10 7");
    }

    @Test
    void aPartitionFarAheadOfOneWithABacklogIsHeld() {
        Driver driver = Driver.of("", COUNT).at(1).send("in", "1", Driver.event(500, "a", 1), Message.NO_ARRIVAL);
        assertThat(driver.processor().tooFarAhead("in")).containsExactly("1");
        assertThat(driver.silence("in", 0, "0").processor().tooFarAhead("in")).isEmpty();
    }

    @Test
    void stateIsBoundedByTheWindows() {
        for (String step : List.of(
                COUNT,
                COUNT.replace("tumbling", "sliding"),
                COUNT.replace("tumbling, size", "session, timeout: 3s, maxDuration"),
                "join: {with: in, on: k, within: 10s}",
                "aggregate: {keys: k, duration: 10s, aggregates: {n: count()}}")) {
            Driver driver = Driver.of("", step.replace("{window", "{keys: k, window"));
            IntStream.range(0, 5000).forEach(second -> driver.send("in", Driver.event(second, "key" + second, 1)));
            assertThat(driver.save().bytes().length).as(step).isLessThan(1500);
        }
    }

    @Test
    void largeStateIsJournalledAndSurvivesAnEditElsewhere() {
        String yaml = """
                inputs: {in: {type: http, fields: {at: datetime, k: text, v: float}, timestamp: at}}
                steps:
                  kept: {from: in, filter: '[v] > 0'}
                  sums: {from: kept, groupBy: {keys: k, window: {type: tumbling, size: 10s}, aggregates: {total: sum(v)}}}
                outputs: {Out: sums}""";
        Driver driver = new Driver(yaml);
        IntStream.range(0, 10_000).forEach(key -> driver.send("in", Driver.event(1, "k" + key, 1)));
        assertThat(driver.save().whole()).isTrue();
        Journal.Saved next = driver.send("in", Driver.event(11, "k0", 2)).save();
        assertThat(next.whole()).isFalse();
        assertThat(next.bytes().length).isLessThan(100);

        driver.restart(yaml.replace("> 0", "> 5"));
        driver.send("in", Driver.event(12, "k0", 3) + Driver.event(13, "k0", 7)).finish();
        assertThat(driver.lines("k", "WindowEnd", "total")).hasSize(10_001).endsWith("k0 20 9");
    }
}
