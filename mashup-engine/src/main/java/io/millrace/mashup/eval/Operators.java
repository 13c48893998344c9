package io.millrace.mashup.eval;

import io.millrace.mashup.plan.Append;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.UnaryOp;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Equality;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What M's strict operators do to values. */
public final class Operators {
    private Operators() {}

    public static Value apply(UnaryOp operator, Value operand) {
        if (operand.isNull()) {
            return Value.NULL;
        }
        if (operator == UnaryOp.NOT) {
            return LogicalValue.of(!operand.asLogical());
        }
        if (operand instanceof NumberValue number) {
            return operator == UnaryOp.MINUS ? number.negate() : number.negate().negate();
        }
        if (operand instanceof DurationValue duration) {
            return operator == UnaryOp.MINUS
                    ? TimeArithmetic.negate(duration)
                    : DurationValue.ofTicks(duration.ticks());
        }
        throw MError.expression(
                "The operator " + operator.symbol() + " cannot be applied to " + Literals.describe(operand) + ".",
                MError.detail("Operator", TextValue.of(operator.symbol()), "Value", operand));
    }

    /** Any operator but {@code and}, {@code or} and {@code ??}, which may leave an operand unevaluated. */
    public static Value apply(BinaryOp operator, Value a, Value b) {
        Value result = switch (operator) {
            case EQUAL -> LogicalValue.of(Equality.equal(a, b));
            case NOT_EQUAL -> LogicalValue.of(!Equality.equal(a, b));
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> compare(operator, a, b);
            case ADD, SUBTRACT, MULTIPLY, DIVIDE -> arithmetic(operator, a, b);
            case COMBINE -> combine(a, b);
            case META -> a.withMetadata(a.metadata().merge(b.asRecord()));
            case AND, OR, COALESCE -> throw new IllegalArgumentException(operator + " is lazy");
        };
        if (result == null) {
            boolean joiningText = operator == BinaryOp.COMBINE && (a instanceof TextValue || b instanceof TextValue);
            throw MError.expression(
                            "The operator " + operator.symbol() + " cannot be applied to " + Literals.describe(a)
                                    + " and " + Literals.describe(b) + ".",
                            RecordValue.of(
                                    Names.of("Operator", "Left", "Right"), TextValue.of(operator.symbol()), a, b))
                    .advise(joiningText ? "Convert with Text.From first." : "");
        }
        return result;
    }

    private static @Nullable Value compare(BinaryOp operator, Value a, Value b) {
        if (a.isNull() || b.isNull()) {
            return Value.NULL;
        }
        if (a.kind() != b.kind() || a.kind().isStructured()) {
            return null;
        }
        if (a instanceof NumberValue x && (x.isNaN() || b.asNumber().isNaN())) {
            return LogicalValue.FALSE;
        }
        int order = Ordering.compare(a, b);
        return LogicalValue.of(
                switch (operator) {
                    case LESS -> order < 0;
                    case LESS_OR_EQUAL -> order <= 0;
                    case GREATER -> order > 0;
                    default -> order >= 0;
                });
    }

    private static @Nullable Value arithmetic(BinaryOp operator, Value a, Value b) {
        if (a instanceof NumberValue x && b instanceof NumberValue y) {
            return NumberValue.of(
                    switch (operator) {
                        case ADD -> x.doubleValue() + y.doubleValue();
                        case SUBTRACT -> x.doubleValue() - y.doubleValue();
                        case MULTIPLY -> x.doubleValue() * y.doubleValue();
                        default -> x.doubleValue() / y.doubleValue();
                    });
        }
        return a.isNull() || b.isNull() ? Value.NULL : TimeArithmetic.apply(operator, a, b);
    }

    private static @Nullable Value combine(Value a, Value b) {
        if (a instanceof TextValue x && b instanceof TextValue y) {
            return x.concat(y);
        } else if (a instanceof ListValue x && b instanceof ListValue y) {
            return x.concat(y);
        } else if (a instanceof RecordValue x && b instanceof RecordValue y) {
            return x.merge(y);
        } else if (a instanceof TableValue x && b instanceof TableValue y) {
            return new Append(List.of(x, y), null);
        } else if (a instanceof DateValue x && b instanceof TimeValue y) {
            return DateTimeValue.of(x.date().atTime(y.time()));
        } else if (a instanceof TimeValue x && b instanceof DateValue y) {
            return DateTimeValue.of(y.date().atTime(x.time()));
        }
        return (a.isNull() || b.isNull())
                        && !a.kind().isStructured()
                        && !b.kind().isStructured()
                ? Value.NULL
                : null;
    }

    /** The {@code as} operator. */
    public static Value assertType(Value value, TypeValue type) {
        if (!type.accepts(value)) {
            throw MError.mismatch(value, Literals.typeName(type));
        }
        return value;
    }

    /** {@code first..last}, of whole numbers or of characters. */
    static ListValue range(Value first, Value last) {
        if (first instanceof TextValue) {
            char start = character(first);
            return ListValue.indexed(Math.max(0, character(last) - start + 1), i -> TextValue.of((char) (start + i)));
        }
        long start = first.asInt();
        return ListValue.indexed(Math.max(0, last.asInt() - start + 1), i -> NumberValue.of(start + i));
    }

    private static char character(Value value) {
        if (value.asText().length() != 1) {
            throw MError.expression("A range of text needs single characters, but has " + Literals.brief(value) + ".");
        }
        return value.asText().charAt(0);
    }
}
