package io.millrace.mashup.library.type;

import io.millrace.mashup.eval.Operators;
import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.number.Precision;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.HashMap;
import java.util.Map;

/** The Value functions for arithmetic, comparison, types and metadata, and those for errors and M's own text. */
final class ValueFunctions {
    private static final String TWO = "(value1 as any, value2 as any, optional precision as nullable number) as ";

    private ValueFunctions() {}

    static void declare(Library library) {
        declareOperators(library);
        library.function("Value.Type(value as any) as type", args -> args.get(0).type());
        library.function(
                "Value.Is(value as any, type as type) as logical",
                args -> LogicalValue.of(args.type(1).accepts(args.get(0))));
        library.function(
                "Value.As(value as any, type as type) as any", args -> Operators.assertType(args.get(0), args.type(1)));
        library.function(
                "Value.ReplaceType(value as any, type as type) as any", args -> ascribe(args.get(0), args.type(1)));
        library.function(
                "Value.Metadata(value as any) as any", args -> args.get(0).metadata());
        library.function(
                "Value.ReplaceMetadata(value as any, metaValue as any) as any",
                args -> args.get(0).withMetadata(args.record(1)));
        library.function("Value.RemoveMetadata(value as any, optional metaValue as any) as any", args -> {
            Map<String, Lazy> kept = args.has(1) ? args.get(0).metadata().toMap() : new HashMap<>();
            if (args.has(1)) {
                args.names(1).forEach(kept::remove);
            }
            return args.get(0).isAnnotated() ? args.get(0).withMetadata(RecordValue.of(kept)) : args.get(0);
        });
        library.function(
                "Error.Record(reason as text, optional message as nullable text, optional detail as any, optional parameters as nullable list, optional errorCode as nullable text) as record",
                args -> RecordValue.of(
                        Names.of("Reason", "Message", "Detail", "Message.Format", "Message.Parameters", "ErrorCode"),
                        args.get(0),
                        args.get(1),
                        args.get(2),
                        args.has(3) ? args.get(1) : Value.NULL,
                        args.get(3),
                        args.get(4)));
        library.function(
                "Expression.Identifier(name as text) as text", args -> TextValue.of(Literals.identifier(args.text(0))));
        library.function("Expression.Constant(value as any) as text", args -> {
            if (args.get(0).kind() == Kind.FUNCTION || args.get(0).kind() == Kind.TABLE) {
                throw MError.expression("A " + args.get(0).kind().keyword() + " cannot be written as a constant.");
            }
            return TextValue.of(Literals.write(args.get(0)));
        });
    }

    private static void declareOperators(Library library) {
        declareOperator(library, "Add", BinaryOp.ADD);
        declareOperator(library, "Subtract", BinaryOp.SUBTRACT);
        declareOperator(library, "Multiply", BinaryOp.MULTIPLY);
        declareOperator(library, "Divide", BinaryOp.DIVIDE);
        library.function(
                "Value.Compare" + TWO + "number",
                args -> NumberValue.of(Precision.of(args.get(2)).compare(args.get(0), args.get(1))));
        library.function("Value.Equals" + TWO + "logical", ValueFunctions::equal);
        library.function(
                "Value.NullableEquals" + TWO + "nullable logical",
                args -> args.has(0) && args.has(1) ? equal(args) : Value.NULL);
    }

    private static void declareOperator(Library library, String name, BinaryOp operator) {
        library.function(
                "Value." + name + TWO + "any",
                args -> Precision.of(args.get(2)).apply(operator, args.get(0), args.get(1)));
    }

    private static Value equal(Args args) {
        return LogicalValue.of(Precision.of(args.get(2)).equal(args.get(0), args.get(1)));
    }

    /** Only the shape is checked. Fields and columns take the type's names by position. */
    private static Value ascribe(Value value, TypeValue given) {
        if (value.isNull() && given.isNullable()) {
            return value;
        }
        TypeValue type = given.nonNullable();
        if (type.base() != value.kind()) {
            throw MError.expression(
                    "The " + Literals.write(given) + " cannot be ascribed to " + Literals.describe(value) + ".");
        }
        if (value instanceof TableValue table) {
            TableValue retyped = type.hasParts() ? Reshape.retype(table, Columns.of(type)) : table;
            return type.hasParts() ? keepingMetadata(retyped.withType(type), value) : value;
        }
        if (value instanceof RecordValue record && type.hasParts()) {
            checkCount("fields", record.size(), type);
            Lazy[] fields = record.toMap().values().toArray(Lazy[]::new);
            return keepingMetadata(
                    RecordValue.of(Columns.of(type).names(), fields).withType(type), value);
        }
        if (value instanceof FunctionValue function && type.hasParts()) {
            checkCount("parameters", function.parameterCount(), type);
        }
        return value.withType(type);
    }

    private static void checkCount(String what, int count, TypeValue type) {
        if (count != type.members().size()) {
            throw MError.expression("The value has " + count + " " + what + ", but the type has "
                    + type.members().size() + ".");
        }
    }

    private static Value keepingMetadata(Value changed, Value original) {
        return original.isAnnotated() ? changed.withMetadata(original.metadata()) : changed;
    }
}
