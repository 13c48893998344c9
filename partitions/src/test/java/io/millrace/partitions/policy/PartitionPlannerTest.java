package io.millrace.partitions.policy;

import static io.millrace.workspaces.settings.Grain.DAY;
import static io.millrace.workspaces.settings.Grain.MONTH;
import static io.millrace.workspaces.settings.Grain.QUARTER;
import static io.millrace.workspaces.settings.Grain.YEAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.workspaces.settings.Grain;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartitionPlannerTest {
    private static Policy policy(int store, Grain storeGrain, int refresh, Grain refreshGrain, boolean completeOnly) {
        return new Policy("At", store, storeGrain, refresh, refreshGrain, completeOnly, true);
    }

    private static Layout first(Policy policy, String today) {
        return PartitionPlanner.plan(policy, LocalDate.parse(today), List.of(), null);
    }

    private static Layout after(Policy policy, String last, String today) {
        return PartitionPlanner.plan(
                policy, LocalDate.parse(today), first(policy, last).ranges(), LocalDate.parse(last));
    }

    private static String labels(Layout layout) {
        return layout.ranges().stream().map(Range::label).collect(Collectors.joining(" "));
    }

    private static String days(String month, int last) {
        return IntStream.rangeClosed(1, last)
                .mapToObj(day -> month + (day < 10 ? "0" : "") + day)
                .collect(Collectors.joining(" "));
    }

    private static Range range(String start, String end) {
        return new Range(LocalDate.parse(start), LocalDate.parse(end));
    }

    @Test
    void givesTheThreeLayoutsOfRealExports() {
        assertThat(labels(first(policy(3, YEAR, 15, DAY, true), "2018-08-16")))
                .isEqualTo("2015 2016 2017 2018Q1 2018Q2 2018Q307 " + days("2018Q308", 15));
        assertThat(labels(first(policy(2, YEAR, 1, MONTH, false), "2018-08-16")))
                .isEqualTo("2016 2017 2018Q1 2018Q2 2018Q307 2018Q308");
        assertThat(labels(first(policy(3, YEAR, 2, DAY, false), "2022-11-09")))
                .isEqualTo("2019 2020 2021 2022Q1 2022Q2 2022Q3 2022Q410 " + days("2022Q411", 9));
    }

    @Test
    void rollsAsPowerBiDocumentsIt() {
        Policy policy = policy(1, QUARTER, 10, DAY, true);
        assertThat(labels(first(policy, "2016-12-10")))
                .isEqualTo("2016Q3 2016Q410 " + days("2016Q411", 30) + " " + days("2016Q412", 9));
        assertThat(labels(after(policy, "2016-12-30", "2016-12-31")))
                .isEqualTo("2016Q3 2016Q410 2016Q411 " + days("2016Q412", 30));
        assertThat(after(policy, "2017-01-01", "2017-01-02").span()).isEqualTo(range("2016-10-01", "2017-01-02"));
        assertThat(after(policy, "2017-01-01", "2017-01-02").refreshRange())
                .isEqualTo(range("2016-12-23", "2017-01-02"));
        assertThat(labels(after(policy, "2017-01-15", "2017-01-16"))).isEqualTo("2016Q4 " + days("2017Q101", 15));
    }

    @Test
    void anOutageWidensTheRefreshRange() {
        assertThat(after(policy(1, QUARTER, 10, DAY, true), "2017-01-02", "2017-01-15")
                        .refreshRange())
                .isEqualTo(range("2016-12-24", "2017-01-15"));
    }

    @Test
    void thePeriodThatWasUnfinishedLastTimeIsReloaded() {
        assertThat(after(policy(1, YEAR, 1, MONTH, false), "2024-01-20", "2024-02-03")
                        .refreshRange())
                .isEqualTo(range("2024-01-01", "2024-03-01"));
    }

    @Test
    void aClockThatWentBackDropsNoNewRows() {
        assertThat(after(policy(1, YEAR, 3, DAY, false), "2024-03-20", "2024-03-10")
                        .span()
                        .end())
                .isEqualTo("2024-03-21");
    }

    @Test
    void tenYearsOfMonthsFitExactlyAndMoreAreCoarsenedOldestFirst() {
        assertThat(first(policy(119, MONTH, 1, MONTH, false), "2024-12-15").ranges())
                .hasSize(120)
                .allMatch(range -> range.grain().equals(Optional.of(MONTH)));
        Layout longer = first(policy(131, MONTH, 1, MONTH, false), "2024-12-15");
        assertThat(longer.ranges()).hasSize(120);
        assertThat(labels(longer)).startsWith("2014Q1 2014Q2 2014Q3 2014Q4 2015Q1 2015Q2 2015Q307 ");
    }

    @Test
    void aRefreshRangeThatCannotFitIsRefusedWithAPolicyThatWould() {
        assertThat(PartitionPlanner.objection(policy(3, YEAR, 200, DAY, false)).orElseThrow())
                .contains("at most 120", "'refresh: 8 months' would do");
        assertThat(PartitionPlanner.objection(policy(3, YEAR, 8, MONTH, false))).isEmpty();
        assertThat(PartitionPlanner.objection(policy(1, MONTH, 3, MONTH, false)).orElseThrow())
                .contains("stores only 1 month");
    }

    @Test
    void anyRunOfDaysKeepsTheWindowWholeAndUnderTheCap() {
        Random random = new Random(3);
        int accepted = 0;
        while (accepted < 300) {
            Policy policy = policy(
                    1 + random.nextInt(400),
                    Grain.values()[random.nextInt(4)],
                    1 + random.nextInt(125),
                    Grain.values()[random.nextInt(4)],
                    random.nextBoolean());
            if (PartitionPlanner.objection(policy).isPresent()) {
                continue;
            }
            accepted++;
            LocalDate today = LocalDate.of(2020, 1, 1).plusDays(random.nextInt(1500));
            Layout layout = PartitionPlanner.plan(policy, today, List.of(), null);
            for (int run = 0; run < 10; run++) {
                LocalDate last = today;
                today = today.plusDays(random.nextInt(random.nextBoolean() ? 3 : 400));
                layout = PartitionPlanner.plan(policy, today, layout.ranges(), last);
                Grain grain = policy.refreshGrain();
                LocalDate head = grain.plus(grain.floor(today), policy.completeOnly() ? -1 : 0);
                String what = policy + " on " + today;
                assertThat(layout.ranges().size()).as(what).isLessThanOrEqualTo(120);
                assertThat(layout.span().end()).as(what).isEqualTo(grain.plus(head, 1));
                assertThat(layout.span().start())
                        .as(what)
                        .isBeforeOrEqualTo(
                                policy.storeGrain().plus(policy.storeGrain().floor(head), -policy.storeCount()));
                for (int i = 1; i < layout.ranges().size(); i++) {
                    assertThat(layout.ranges().get(i).start())
                            .as(what)
                            .isEqualTo(layout.ranges().get(i - 1).end());
                }
            }
        }
    }
}
