package io.millrace.compute.formula;

import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.UnaryOp;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The body of a function of one argument, with everything that does not depend on that argument worked out. */
public sealed interface Formula {
    /** The argument itself: a cell, a row or a group. */
    record Argument() implements Formula {}

    /** A field of the argument. */
    record Column(String name) implements Formula {}

    /** A column of the table that a field of the argument holds. */
    record InnerColumn(String outer, String name) implements Formula {}

    /** An aggregate of the table that a field of the argument holds. It is written as for a group. */
    record Nested(String outer, Formula aggregate) implements Formula {}

    record Constant(Value value) implements Formula {}

    record Unary(UnaryOp operator, Formula operand) implements Formula {}

    record Binary(BinaryOp operator, Formula left, Formula right) implements Formula {}

    record If(Formula condition, Formula whenTrue, Formula whenFalse) implements Formula {}

    record Try(Formula body, Formula otherwise) implements Formula {}

    /** A test of a value's type: {@code is}, or if it is asserted, {@code as}. */
    record Typed(Formula operand, TypeValue type, boolean asserted) implements Formula {}

    /** The body of a function written in M, in place of its call, which evaluates the arguments in any case. */
    record Inlined(String function, List<Formula> arguments, Formula body) implements Formula {}

    record Items(List<Formula> items) implements Formula {}

    record Item(Formula list, int index, boolean optional) implements Formula {}

    /** An item or a row at a position that depends on the argument. */
    record ItemAt(Formula list, Formula position, boolean optional) implements Formula {}

    /** A field of a row, or a column of a table, that is computed from the argument. */
    record Field(Formula target, String name, boolean optional) implements Formula {}

    /** The rows of the argument, a group, that meet a condition. That is a formula of its own, over one of those rows. */
    record Selected(Formula condition) implements Formula {}

    /** A call of a library function. */
    record Call(String function, List<Formula> arguments) implements Formula {}

    default List<Formula> parts() {
        if (this instanceof Unary unary) {
            return List.of(unary.operand());
        } else if (this instanceof Binary binary) {
            return List.of(binary.left(), binary.right());
        } else if (this instanceof If choice) {
            return List.of(choice.condition(), choice.whenTrue(), choice.whenFalse());
        } else if (this instanceof Try attempt) {
            return List.of(attempt.body(), attempt.otherwise());
        } else if (this instanceof Typed typed) {
            return List.of(typed.operand());
        } else if (this instanceof Inlined inlined) {
            return Stream.concat(inlined.arguments().stream(), Stream.of(inlined.body()))
                    .toList();
        } else if (this instanceof Items list) {
            return list.items();
        } else if (this instanceof Item item) {
            return List.of(item.list());
        } else if (this instanceof ItemAt item) {
            return List.of(item.list(), item.position());
        } else if (this instanceof Field field) {
            return List.of(field.target());
        }
        return this instanceof Call call ? call.arguments() : List.of();
    }

    /** This formula and all inside it. */
    default Stream<Formula> all() {
        return Stream.concat(Stream.of(this), parts().stream().flatMap(Formula::all));
    }

    default Set<String> columns() {
        return all().filter(Column.class::isInstance)
                .map(part -> ((Column) part).name())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
