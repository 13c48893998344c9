package io.millrace.mashup.library.relational;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.AddIndex;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Functions that compute the cells of columns. */
final class ColumnValues {
    private ColumnValues() {}

    static void declare(Library library) {
        library.function(
                "Table.AddColumn(table as table, newColumnName as text, columnGenerator as function, optional columnType as nullable type) as table",
                args -> new AddColumn(
                        args.table(0), args.text(1), args.function(2), declared(args.get(3), args.function(2))));
        library.function(
                "Table.AddIndexColumn(table as table, newColumnName as text, optional initialValue as nullable number, optional increment as nullable number, optional columnType as nullable type) as table",
                args -> new AddIndex(
                        args.table(0),
                        args.text(1),
                        args.has(2) ? args.number(2) : 0,
                        args.has(3) ? args.number(3) : 1,
                        args.has(4) ? args.type(4) : TypeValue.NUMBER));
        library.function(
                "Table.TransformColumns(table as table, transformOperations as list, optional defaultTransformation as nullable function, optional missingField as nullable number) as table",
                ColumnValues::transform);
        library.function(
                "Table.TransformColumnTypes(table as table, typeTransformations as list, optional culture as any) as table",
                ColumnValues::convert);
        library.function(
                "Table.ReplaceValue(table as table, oldValue as any, newValue as any, replacer as function, columnsToSearch as list) as table",
                args -> new ReplaceValues(args.table(0), args.get(1), args.get(2), args.function(3), args.names(4)));
    }

    /** The type that was given, or else the one that the function says it returns. */
    static TypeValue declared(Value given, FunctionValue function) {
        return given.isNull() ? function.type().inner() : given.asType();
    }

    static Culture culture(Value name, Args args) {
        return name.isNull() ? args.context().culture() : Culture.of(name.asText());
    }

    private static Value transform(Args args) {
        MissingField missing = MissingField.of(args.get(3));
        List<TransformColumns.Operation> listed = TableShapes.tuples(args.list(1), 2, 3).stream()
                .map(parts -> operation(
                        parts.get(0).asText(), parts.get(1).asFunction(), parts.size() > 2 ? parts.get(2) : Value.NULL))
                .toList();
        Names named =
                Names.of(listed.stream().map(TransformColumns.Operation::column).toList());
        return new TransformColumns(ColumnLayout.padded(args.table(0), named.list(), missing), columns -> {
            List<TransformColumns.Operation> operations = new ArrayList<>(listed);
            operations.removeIf(operation -> columns.names().contains(operation.column())
                    ? isIdentity(operation.function())
                    : missing == MissingField.IGNORE);
            if (args.has(2)) {
                columns.names().list().stream()
                        .filter(name -> !named.contains(name))
                        .forEach(name -> operations.add(operation(name, args.function(2), Value.NULL)));
            }
            return operations;
        });
    }

    /** Power Query drops {@code each _}, so the column keeps its type even if another is given. */
    private static boolean isIdentity(FunctionValue function) {
        if (!(function instanceof Closure closure) || function.parameterCount() != 1) {
            return false;
        }
        TypeValue.Member parameter = function.type().members().get(0);
        return closure.syntax().body() instanceof Expr.Identifier body
                && body.name().equals(parameter.name())
                && parameter.type().base() == Kind.ANY
                && function.type().inner().base() == Kind.ANY;
    }

    private static TransformColumns.Operation operation(String column, FunctionValue function, Value type) {
        return new TransformColumns.Operation(column, function, declared(type, function));
    }

    private static Value convert(Args args) {
        RecordValue options =
                args.get(2) instanceof RecordValue record ? record : RecordValue.of(Map.of("Culture", args.get(2)));
        Culture culture = culture(options.getOrNull("Culture"), args);
        MissingField missing = MissingField.of(options.getOrNull("MissingField"));
        List<ConvertColumns.Conversion> listed = TableShapes.tuples(args.list(1), 2, 2).stream()
                .map(pair -> new ConvertColumns.Conversion(
                        pair.get(0).asText(),
                        pair.get(1).asType(),
                        Conversions.to(
                                pair.get(1).asType(), culture, args.context().observedClock())))
                .toList();
        Names named =
                Names.of(listed.stream().map(ConvertColumns.Conversion::column).toList());
        return new ConvertColumns(
                ColumnLayout.padded(args.table(0), named.list(), missing),
                columns -> listed.stream()
                        .filter(each -> missing != MissingField.IGNORE
                                || columns.names().contains(each.column()))
                        .toList(),
                culture);
    }
}
