package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The examples by which Stream Analytics documents its windows, joins and statistics. */
class WorkedExamplesTest {
    private static final int[] SECONDS = {1, 3, 6, 8, 9, 17, 18, 22, 23, 27, 28};
    private static final int[] VALUES = {1, 5, 4, 6, 2, 8, 6, 5, 3, 6, 1};

    private static Driver windows(String window) {
        return Driver.of("", "groupBy: {window: {" + window + "}, aggregates: {n: count(), total: sum(v)}}");
    }

    private static Driver sample(String window) {
        Driver driver = windows(window);
        IntStream.range(0, SECONDS.length).forEach(i -> driver.send("in", Driver.event(SECONDS[i], "a", VALUES[i])));
        return driver.finish();
    }

    @Test
    void tumbling() {
        assertThat(sample("type: tumbling, size: 10s").lines("WindowEnd", "n", "total"))
                .containsExactly("10 5 18", "20 2 14", "30 4 15");
    }

    @Test
    void hopping() {
        assertThat(sample("type: hopping, size: 10s, hop: 5s").lines("WindowEnd", "n"))
                .containsExactly("5 2", "10 5", "15 3", "20 2", "25 4", "30 4", "35 2");
    }

    @Test
    void anOffsetOfMinusOneMillisecondMakesTheStartInclusive() {
        assertThat(windows("type: tumbling, size: 10s, offset: -1ms")
                        .at(0, 9, 10)
                        .finish()
                        .lines("WindowEnd", "n"))
                .containsExactly("9.999 2", "19.999 1");
    }

    @Test
    void sliding() {
        assertThat(windows("type: sliding, size: 10s")
                        .at(10, 12, 15, 15, 27)
                        .finish()
                        .lines("WindowEnd", "n"))
                .containsExactly("10 1", "12 2", "15 4", "20 3", "22 2", "27 1");
    }

    @Test
    void session() {
        assertThat(windows("type: session, timeout: 5s, maxDuration: 10s")
                        .at(1, 4, 13, 15, 19, 24, 26, 34)
                        .finish()
                        .lines("WindowEnd", "n"))
                .containsExactly("9 2", "30 5", "39 1");
    }

    @Test
    void snapshot() {
        assertThat(windows("type: snapshot")
                        .at(4, 4, 4, 4, 10, 10, 13, 22, 22)
                        .finish()
                        .lines("WindowEnd", "n"))
                .containsExactly("4 4", "10 2", "13 1", "22 2");
    }

    @Test
    void aSnapshotRegroupsTheRowsOfAnotherWindow() {
        Driver driver = new Driver("""
                inputs: {in: {type: http, fields: {at: datetime, k: text, v: float}, timestamp: at, outOfOrder: 0s}}
                steps:
                  each: {from: in, groupBy: {keys: k, window: {type: tumbling, size: 10s}, aggregates: {n: count()}}}
                  all: {from: each, groupBy: {window: {type: snapshot}, aggregates: {keys: count(), most: max(n)}}}
                outputs: {Out: all}""");
        driver.send("in", Driver.event(1, "b", 1)).at(2, 3, 11);
        assertThat(driver.lines("WindowEnd", "keys", "most")).containsExactly("10 2 2");
    }

    @Test
    void aggregate() {
        Driver driver = Driver.of("", "aggregate: {keys: [k], duration: 10s, aggregates: {total: sum(v)}}");
        driver.send(
                "in",
                Driver.event(1, "A", 2) + Driver.event(4, "B", 7) + Driver.event(6, "A", 3) + Driver.event(13, "A", 5));
        assertThat(driver.finish().lines("total")).containsExactly("2", "7", "5", "8");
    }

    private static Driver join(String settings) {
        return new Driver("""
                inputs:
                  l: &side {type: http, fields: {at: datetime, k: text, v: float}, timestamp: at}
                  r: *side
                steps:
                  pairs: {from: l, join: {with: r, type: leftOuter, on: k, %s}}
                  timed: {from: pairs, manageFields: {add: {stamp: EventTime}}}
                outputs: {Out: timed}""".formatted(settings));
    }

    @Test
    void leftOuterJoin() {
        for (String unit : List.of("", ", unit: 1m")) {
            Driver driver = join("within: 15m" + unit)
                    .send("l", Driver.event(0, "A", 1) + Driver.event(60, "B", 1) + Driver.event(5 * 60, "C", 1))
                    .send(
                            "r",
                            Driver.event(2 * 60, "C", 1)
                                    + Driver.event(7 * 60, "A", 1)
                                    + Driver.event(30 * 60, "B", 1));
            assertThat(driver.finish().lines("left_k", "right_k", "stamp"))
                    .containsExactly("A A " + 7 * 60, "B null " + 16 * 60, "C null " + 20 * 60);
        }
    }

    @Test
    void aJoinInUnitsCountsTheBoundariesCrossed() {
        Driver driver = join("within: [1m, 1m], unit: 1m")
                .send("l", Driver.event(59, "A", 1))
                .send("r", Driver.event(60, "A", 1));
        assertThat(driver.finish().lines("right_k", "stamp")).containsExactly("A 60");
    }

    @Test
    void percentiles() {
        Driver driver = Driver.of(
                "",
                "groupBy: {window: {type: snapshot}, aggregates: {c: 'percentileCont(v, 0.95)', d: 'percentileDisc(v, 0.95)'}}");
        Stream.of(0.93, 0.78, 0.99, 0.89, 0.98).forEach(value -> driver.send("in", Driver.event(1, "a", value)));
        assertThat(driver.finish().lines("c", "d")).containsExactly("0.988 0.99");
    }

    private static Driver stamps(String timing, int unit, int[] times, int[] arrivals) {
        Driver driver = Driver.of(
                timing,
                "manageFields: {add: {stamp: 'Duration.TotalSeconds(EventTime - #datetime(1970, 1, 1, 0, 0, 0)) / "
                        + unit + "'}}");
        IntStream.range(0, times.length)
                .forEach(i -> driver.send("in", "0", Driver.event(times[i] * unit, "a", 1), (long) arrivals[i] * unit));
        return driver;
    }

    @Test
    void lateAndOutOfOrderEventsAreAdjusted() {
        Driver driver =
                stamps("late: 15s, outOfOrder: 5s, onLate: adjust", 1, new int[] {0, 30, 42, 38, 35}, new int[] {
                    40, 41, 42, 43, 45
                });
        assertThat(driver.lines("at", "stamp")).containsExactly("0 25", "30 30", "42 42", "38 38", "35 37");
        assertThat(driver.processor().counts("in"))
                .extracting("events", "late", "outOfOrder", "dropped")
                .containsExactly(5L, 1L, 1L, 0L);
    }

    @Test
    void orDropped() {
        Driver driver = stamps("late: 15s, outOfOrder: 5s, onLate: drop", 1, new int[] {0, 30, 42, 38, 35}, new int[] {
            40, 41, 42, 43, 45
        });
        assertThat(driver.lines("stamp")).containsExactly("30", "42", "38");
        assertThat(driver.processor().counts("in").dropped()).isEqualTo(2);
    }

    @Test
    void anEarlyEventMovesNoWatermark() {
        Driver driver = stamps(
                "late: 5m, outOfOrder: 2m, onLate: adjust",
                60,
                new int[] {7, 8, 17, 8, 19, 12, 17, 20, 16, 23, 22, 21},
                new int[] {7, 8, 11, 13, 16, 17, 18, 19, 21, 22, 24, 27});
        assertThat(String.join(" ", driver.lines("stamp"))).isEqualTo("7 8 8 19 17 17 20 18 23 22 22");
        assertThat(driver.errors).singleElement().asString().contains("too far after its arrival");
    }
}
