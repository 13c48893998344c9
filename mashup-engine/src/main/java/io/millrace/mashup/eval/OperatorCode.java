package io.millrace.mashup.eval;

import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;

/** Compiles binary operators. The lazy ones, and the commonest on numbers and text, get code of their own. */
final class OperatorCode {
    private OperatorCode() {}

    static Code of(Expr.Binary binary, Code left, Code right) {
        return switch (binary.operator()) {
            case COALESCE ->
                frame -> {
                    Value value = Code.run(left, frame);
                    return value.isNull() ? Code.run(right, frame) : value;
                };
            case AND -> logical(binary, left, right, false);
            case OR -> logical(binary, left, right, true);
            case ADD ->
                frame -> {
                    Value a = Code.run(left, frame);
                    Value b = Code.run(right, frame);
                    return a instanceof NumberValue x && b instanceof NumberValue y
                            ? NumberValue.of(x.doubleValue() + y.doubleValue())
                            : apply(binary, a, b);
                };
            case MULTIPLY ->
                frame -> {
                    Value a = Code.run(left, frame);
                    Value b = Code.run(right, frame);
                    return a instanceof NumberValue x && b instanceof NumberValue y
                            ? NumberValue.of(x.doubleValue() * y.doubleValue())
                            : apply(binary, a, b);
                };
            case LESS -> comparison(binary, left, right, true, false, false);
            case LESS_OR_EQUAL -> comparison(binary, left, right, true, true, false);
            case EQUAL -> comparison(binary, left, right, false, true, false);
            case NOT_EQUAL -> comparison(binary, left, right, true, false, true);
            case GREATER_OR_EQUAL -> comparison(binary, left, right, false, true, true);
            case GREATER -> comparison(binary, left, right, false, false, true);
            default -> frame -> apply(binary, Code.run(left, frame), Code.run(right, frame));
        };
    }

    /** The flags are the results for a left operand that is less than, equal to and greater than the right. */
    private static Code comparison(
            Expr.Binary binary, Code left, Code right, boolean less, boolean equal, boolean greater) {
        return frame -> {
            Value a = Code.run(left, frame);
            Value b = Code.run(right, frame);
            int order;
            if (a instanceof TextValue x && b instanceof TextValue y) {
                order = x.text().compareTo(y.text());
            } else if (a instanceof NumberValue x && b instanceof NumberValue y && !x.isNaN() && !y.isNaN()) {
                order = x.compare(y);
            } else {
                return apply(binary, a, b);
            }
            return LogicalValue.of(order == 0 ? equal : order < 0 ? less : greater);
        };
    }

    private static Value apply(Expr.Binary binary, Value a, Value b) {
        try {
            Value result = Operators.apply(binary.operator(), a, b);
            result.createdAt(binary.site());
            return result;
        } catch (MashupException e) {
            throw e.at(binary.site());
        }
    }

    /** Three-valued logic. An operand that is {@code decisive} settles the result. */
    private static Code logical(Expr.Binary binary, Code left, Code right, boolean decisive) {
        return frame -> {
            Value a = Code.run(left, frame);
            if (settles(a, decisive, binary.left())) {
                return LogicalValue.of(decisive);
            }
            Value b = Code.run(right, frame);
            if (settles(b, decisive, binary.right())) {
                return LogicalValue.of(decisive);
            }
            return a.isNull() || b.isNull() ? Value.NULL : LogicalValue.of(!decisive);
        };
    }

    private static boolean settles(Value operand, boolean decisive, Expr syntax) {
        if (operand instanceof LogicalValue logical) {
            return logical.isTrue() == decisive;
        }
        if (operand.isNull()) {
            return false;
        }
        throw MError.mismatch(operand, "logical").at(syntax.site());
    }
}
