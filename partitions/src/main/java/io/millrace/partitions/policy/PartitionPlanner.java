package io.millrace.partitions.policy;

import io.millrace.workspaces.settings.Grain;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lays out partitions as Power BI does. It is a pure function of the policy, the date and what is stored. */
public final class PartitionPlanner {
    public static final int MOST_PARTITIONS = 120;

    /** Policies are judged on the first day of a year, when the store window is at its shortest. */
    private static final LocalDate SOME_NEW_YEAR = LocalDate.of(2023, 1, 1);

    private static final int MOST_YEARS = 1000;

    private PartitionPlanner() {}

    /** Says why a policy cannot be used, and suggests one that can. The answer does not depend on today's date. */
    public static Optional<String> objection(Policy policy) {
        Grain grain = policy.refreshGrain();
        String refresh = grain.times(policy.refreshCount());
        String store = policy.storeGrain().times(policy.storeCount());
        LocalDate storeStart = policy.storeGrain().plus(SOME_NEW_YEAR, -policy.storeCount());
        LocalDate refreshStart = grain.plus(SOME_NEW_YEAR, 1L - policy.refreshCount());
        if (storeStart.isBefore(SOME_NEW_YEAR.minusYears(MOST_YEARS))) {
            return Optional.of("It stores " + store + ", and the most is " + Grain.YEAR.times(MOST_YEARS) + ".");
        }
        if (refreshStart.isBefore(storeStart)) {
            return Optional.of("It refreshes " + refresh + " but stores only " + store + ". Use 'store: " + refresh
                    + "', or refresh less.");
        }
        boolean hasHistory = policy.storeGrain().compareTo(grain) > 0 || storeStart.isBefore(refreshStart);
        if (policy.refreshCount() + (hasHistory ? 1 : 0) > MOST_PARTITIONS) {
            return Optional.of("Refreshing " + refresh + " takes a partition for each, and an entity can have at most "
                    + MOST_PARTITIONS + ", history included. 'refresh: " + coarserRefresh(grain, refreshStart)
                    + "' would do.");
        }
        return Optional.empty();
    }

    private static String coarserRefresh(Grain finer, LocalDate refreshStart) {
        for (Grain grain : Grain.values()) {
            int count = 1;
            while (grain.plus(SOME_NEW_YEAR, 1L - count).isAfter(refreshStart)) {
                count++;
            }
            if (grain.compareTo(finer) > 0 && count < MOST_PARTITIONS) {
                return grain.times(count);
            }
        }
        return Grain.YEAR.times(MOST_PARTITIONS - 1);
    }

    /**
     * @param today the date in the policy's time zone
     * @param stored the ranges of the partitions that exist
     * @param loadedOn the date of the last refresh; null if there was none
     */
    public static Layout plan(Policy policy, LocalDate today, List<Range> stored, @Nullable LocalDate loadedOn) {
        return plan(policy, today, stored, loadedOn, MOST_PARTITIONS);
    }

    /** @param most how many partitions are left beside those for future and undated rows */
    public static Layout plan(
            Policy policy, LocalDate today, List<Range> stored, @Nullable LocalDate loadedOn, int most) {
        Grain grain = policy.refreshGrain();
        Grain top = grain.compareTo(policy.storeGrain()) > 0 ? grain : policy.storeGrain();
        LocalDate head = head(policy, today);
        LocalDate usualTail = refreshStart(policy, today);
        LocalDate start = top.floor(earlier(policy.storeGrain().plus(head, -policy.storeCount()), usualTail));
        LocalDate tail = loadedOn == null ? usualTail : earlier(usualTail, healedTail(policy, loadedOn));
        tail = tail.isBefore(start) ? start : tail;
        LocalDate end = grain.plus(head, 1);
        // After a long outage there are too many periods to heal one by one, so older ones reload in larger partitions.
        LocalDate fineFrom = grain.plus(tail, MOST_PARTITIONS - 1).isBefore(end) ? usualTail : tail;

        NavigableSet<LocalDate> cuts = new TreeSet<>(List.of(end));
        for (LocalDate at = start;
                at.isBefore(end);
                at = largestPeriod(at, grain, top, fineFrom).end()) {
            cuts.add(at);
        }
        for (Range range : stored.stream().filter(Range::isBounded).toList()) {
            if (range.end().isAfter(end)) {
                // The clock went back, or complete periods were asked for. Neither is a reason to lose rows.
                cuts.add(range.end());
            } else if (range.grain().isPresent()
                    && range.end().isAfter(start)
                    && !range.end().isAfter(fineFrom)) {
                join(cuts, range);
            }
        }
        coarsen(cuts, fineFrom, most);
        List<Range> ranges = new ArrayList<>();
        cuts.headSet(cuts.last()).forEach(cut -> ranges.add(new Range(cut, Objects.requireNonNull(cuts.higher(cut)))));
        return new Layout(List.copyOf(ranges), new Range(tail, end));
    }

    /** The first day of the refresh range, if no run was missed. */
    public static LocalDate refreshStart(Policy policy, LocalDate today) {
        return policy.refreshGrain().plus(head(policy, today), 1L - policy.refreshCount());
    }

    /** The first day of the newest period to load. */
    private static LocalDate head(Policy policy, LocalDate today) {
        return policy.refreshGrain().plus(policy.refreshGrain().floor(today), policy.completeOnly() ? -1 : 0);
    }

    /**
     * Where the refresh range starts after missed runs: where the first missed run would have started, or at the period
     * that was unfinished at the last load if that is earlier.
     */
    private static LocalDate healedTail(Policy policy, LocalDate loadedOn) {
        Grain grain = policy.refreshGrain();
        return earlier(grain.plus(head(policy, loadedOn), 2L - policy.refreshCount()), grain.floor(loadedOn));
    }

    private static Range largestPeriod(LocalDate start, Grain finest, Grain top, LocalDate limit) {
        Range largest = Range.around(finest, start);
        for (Grain grain : EnumSet.range(finest, top)) {
            Range period = Range.around(grain, start);
            if (period.start().equals(start) && !period.end().isAfter(limit)) {
                largest = period;
            }
        }
        return largest;
    }

    /** Removes the boundaries inside a period. If the layout starts inside it, the start moves back to the period's. */
    private static void join(NavigableSet<LocalDate> cuts, Range period) {
        if (period.start().isBefore(cuts.first())) {
            cuts.add(period.start());
        }
        cuts.subSet(period.start(), false, period.end(), false).clear();
    }

    /**
     * Merges the oldest partitions until few enough are left: into months, then quarters, then years, and last into
     * irregular ranges.
     */
    private static void coarsen(NavigableSet<LocalDate> cuts, LocalDate limit, int most) {
        for (Grain grain : EnumSet.range(Grain.MONTH, Grain.YEAR)) {
            Range period = Range.around(grain, cuts.first());
            while (cuts.size() - 1 > most && !period.end().isAfter(limit)) {
                if (!cuts.subSet(period.start(), false, period.end(), false).isEmpty()) {
                    join(cuts, period);
                }
                period = Range.around(grain, period.end());
            }
        }
        while (cuts.size() - 1 > most) {
            cuts.remove(cuts.higher(cuts.first()));
        }
    }

    private static LocalDate earlier(LocalDate a, LocalDate b) {
        return a.isBefore(b) ? a : b;
    }
}
