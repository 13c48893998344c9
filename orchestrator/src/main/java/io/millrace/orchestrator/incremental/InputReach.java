package io.millrace.orchestrator.incremental;

import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.Append;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.TableValue;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.support.Version;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.Digest;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.PublishedTable;
import io.millrace.workspaces.model.Entity;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The days for which a computed entity's inputs still have their rows, so that computing those again loses nothing.
 * Use it within {@link Evaluator#run}.
 */
final class InputReach {
    private final Evaluator evaluator;
    private final Entity entity;

    InputReach(Evaluator evaluator, Entity entity) {
        this.evaluator = evaluator;
        this.entity = entity;
    }

    /** A digest of the definition and of the content of the inputs, so that an input with the same rows is no change. */
    static String digest(Evaluator evaluator, Entity entity, List<PublishedTable> inputs) {
        List<String> parts = new ArrayList<>(List.of(evaluator.fingerprints().definition(entity), Version.CURRENT));
        for (PublishedTable input : inputs) {
            parts.add(input.columns().toString());
            input.dataFiles().forEach(file -> parts.add(file.content()));
        }
        if (evaluator.restoresOrder(entity)) {
            inputs.forEach(input -> parts.add(input.sort().toString()));
        }
        return Digest.of(parts);
    }

    /** The days that no incremental input has dropped. */
    DaySet withinWindows() {
        return DaySet.from(evaluator.fingerprints().storedInputs(entity).stream()
                .flatMap(input -> windowStart(input).stream())
                .max(Comparator.naturalOrder())
                .orElse(LocalDate.MIN));
    }

    private static Optional<LocalDate> windowStart(PublishedTable input) {
        return input.partitions().stream().findFirst().map(Partition::range).map(Range::start);
    }

    /**
     * Goes by the table that the entity's first step starts from.
     *
     * @param result a survey of the entity as it would be computed now
     */
    DaySet of(TableValue table, String column, RowOperations operations, Survey result) {
        TableValue start = table;
        String name = column;
        while (!start.inputs().isEmpty() && !(start instanceof Append)) {
            if (start instanceof Reshape reshape && start.columns().names().contains(name)) {
                int source =
                        reshape.picks().get(start.columns().positionOf(name)).source();
                name = source == Reshape.NULLS
                        ? name
                        : reshape.input().columns().name(source);
            }
            start = start.inputs().get(0);
        }
        if (start instanceof StoredTable stored && isIncremental(stored)) {
            return withinWindows();
        }
        if (start instanceof StoredTable stored && stored.columns().names().contains(name)) {
            Kind kind = operations.typeOf(stored, name).base();
            if (kind == Kind.DATE || kind == Kind.DATETIME || kind == Kind.DATETIMEZONE) {
                // Such an input mirrors its source, which may have purged any day, and part of the first that it has.
                DaySet days = Survey.daysOf(operations, stored, name);
                return days.isEmpty() || kind == Kind.DATE
                        ? days
                        : days.minus(DaySet.of(Stream.of(days.span().start())));
            }
        }
        boolean readsSources =
                !evaluator.fingerprints().of(entity).observations().isEmpty();
        return result.firstDay()
                .filter(first -> !readsSources && first.isBefore(Range.NO_DATE))
                .map(first -> DaySet.from(first.plusDays(1)))
                .orElse(DaySet.NONE);
    }

    private boolean isIncremental(StoredTable table) {
        return evaluator.fingerprints().storedInputs(entity).stream()
                .filter(input -> windowStart(input).isPresent() && input.rows() == table.rowCount())
                .anyMatch(input -> input.columns().equals(table.schema()));
    }
}
