package io.millrace.compute.formula;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An aggregate of those rows of a group that meet a condition.
 *
 * @param aggregate as it would be written for all rows
 */
public record ConditionalAggregate(Formula.Call aggregate, Formula condition) {
    public static Optional<ConditionalAggregate> of(Formula formula) {
        return overAllRows(formula) instanceof Formula.Call call && Aggregates.is(call)
                ? formula.all()
                        .filter(Formula.Selected.class::isInstance)
                        .findFirst()
                        .map(rows -> new ConditionalAggregate(call, ((Formula.Selected) rows).condition()))
                : Optional.empty();
    }

    private static Formula overAllRows(Formula formula) {
        if (formula instanceof Formula.Selected) {
            return new Formula.Argument();
        } else if (formula instanceof Formula.Field field && field.target() instanceof Formula.Selected) {
            return new Formula.Column(field.name());
        }
        return formula instanceof Formula.Call call && call.arguments().size() == 1
                ? new Formula.Call(
                        call.function(), List.of(overAllRows(call.arguments().get(0))))
                : formula;
    }

    public Stream<String> columns() {
        return Stream.concat(aggregate.columns().stream(), condition.columns().stream());
    }
}
