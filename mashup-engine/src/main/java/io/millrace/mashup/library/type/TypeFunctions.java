package io.millrace.mashup.library.type;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.OptionNames;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The Type functions for primitive, list, record and function types. */
public final class TypeFunctions implements Library.Family {
    static final Names FACETS = Names.of(
            "NumericPrecisionBase",
            "NumericPrecision",
            "NumericScale",
            "IsSigned",
            "DateTimePrecision",
            "MaxLength",
            "IsVariableLength",
            "NativeTypeName",
            "NativeDefaultExpression",
            "NativeExpression");
    private static final Names FIELD = Names.of("Type", "Optional");

    @Override
    public void declare(Library library) {
        library.function(
                "Type.Is(type1 as type, type2 as type) as logical",
                args -> LogicalValue.of(isCompatible(args.type(0), args.type(1))));
        library.function(
                "Type.IsNullable(type as type) as logical",
                args -> LogicalValue.of(args.type(0).isNullable()));
        library.function(
                "Type.NonNullable(type as type) as type", args -> args.type(0).nonNullable());
        library.function(
                "Type.ListItem(type as type) as type",
                args -> of(Kind.LIST, args.type(0)).inner());
        library.function(
                "Type.Union(types as list) as type",
                args -> args.list(0).values().stream()
                        .map(Value::asType)
                        .reduce(TypeFunctions::union)
                        .orElse(TypeValue.of(Kind.NONE)));
        library.function("Type.Facets(type as type) as record", args -> facets(args.type(0)));
        library.function("Type.ReplaceFacets(type as type, facets as record) as type", args -> {
            OptionNames.check(args.record(1), FACETS.list().toArray(String[]::new));
            return args.type(0).withFacets(args.record(1));
        });
        declareRecords(library);
        declareFunctions(library);
        TableTypes.declare(library);
        Constants.declare(library);
        EvaluateFunction.declare(library);
        ValueFunctions.declare(library);
        FunctionFunctions.declare(library);
        RowExpressions.declare(library);
        HostFunctions.declare(library);
    }

    private static void declareRecords(Library library) {
        library.function(
                "Type.IsOpenRecord(type as type) as logical",
                args -> LogicalValue.of(of(Kind.RECORD, args.type(0)).isOpen()));
        library.function("Type.OpenRecord(type as type) as type", args -> reopened(args.type(0), true));
        library.function("Type.ClosedRecord(type as type) as type", args -> reopened(args.type(0), false));
        library.function(
                "Type.RecordFields(type as type) as record",
                args -> members(
                        of(Kind.RECORD, args.type(0)),
                        field -> RecordValue.of(FIELD, field.type(), LogicalValue.of(field.optional()))));
        library.function("Type.ForRecord(fields as record, open as logical) as type", args -> {
            List<TypeValue.Member> fields = new ArrayList<>();
            args.record(0).toMap().forEach((name, field) -> {
                RecordValue parts = field.force().asRecord();
                fields.add(new TypeValue.Member(
                        name, parts.get("Type").asType(), parts.get("Optional").asLogical()));
            });
            return TypeValue.recordOf(fields, args.get(1).asLogical());
        });
    }

    private static void declareFunctions(Library library) {
        library.function(
                "Type.FunctionParameters(type as type) as record",
                args -> members(
                        of(Kind.FUNCTION, args.type(0)),
                        parameter -> parameter.optional() ? parameter.type().nullable() : parameter.type()));
        library.function(
                "Type.FunctionRequiredParameters(type as type) as number",
                args -> NumberValue.of(of(Kind.FUNCTION, args.type(0)).members().stream()
                        .filter(parameter -> !parameter.optional())
                        .count()));
        library.function(
                "Type.FunctionReturn(type as type) as type",
                args -> of(Kind.FUNCTION, args.type(0)).inner());
        library.function("Type.ForFunction(signature as record, min as number) as type", args -> {
            RecordValue given = args.record(0).get("Parameters").asRecord();
            long required = args.count(1);
            if (required > given.size()) {
                throw MError.expression(
                        "A function of " + given.size() + " parameters cannot require " + required + ".");
            }
            return TypeValue.functionOf(
                    IntStream.range(0, given.size())
                            .mapToObj(i -> new TypeValue.Member(
                                    given.names().get(i), given.field(i).force().asType(), i >= required))
                            .toList(),
                    args.record(0).get("ReturnType").asType());
        });
    }

    /** Whether every value of one type is also of the primitive type of another. */
    public static boolean isCompatible(TypeValue type, TypeValue target) {
        if (type.isNullable() && !target.isNullable()) {
            return false;
        }
        Kind base = type.nonNullable().base();
        Kind wanted = target.nonNullable().base();
        return base == Kind.NONE || base == wanted || wanted == Kind.ANYNONNULL;
    }

    /** The narrowest type that covers two. */
    public static TypeValue union(TypeValue a, TypeValue b) {
        TypeValue x = a.nonNullable();
        TypeValue y = b.nonNullable();
        TypeValue common;
        if (x.base() == Kind.NONE || y.base() == Kind.NONE) {
            common = x.base() == Kind.NONE ? y : x;
        } else {
            common = x.sameAs(y) ? x : TypeValue.of(x.base() == y.base() ? x.base() : Kind.ANYNONNULL);
        }
        return a.isNullable() || b.isNullable() ? common.nullable() : common;
    }

    static TypeValue of(Kind kind, TypeValue type) {
        if (type.base() != kind) {
            throw MError.expression("Expected a " + kind.keyword() + " type, but found " + Literals.write(type) + ".");
        }
        return type;
    }

    static RecordValue facets(TypeValue type) {
        return RecordValue.of(
                FACETS, FACETS.list().stream().map(type.facets()::getOrNull).toArray(Lazy[]::new));
    }

    private static Value reopened(TypeValue type, boolean open) {
        TypeValue changed = TypeValue.recordOf(of(Kind.RECORD, type).members(), open);
        return type.isNullable() ? changed.nullable() : changed;
    }

    private static Value members(TypeValue type, Function<TypeValue.Member, Value> describe) {
        return RecordValue.of(
                Columns.of(type).names(), type.members().stream().map(describe).toArray(Lazy[]::new));
    }
}
