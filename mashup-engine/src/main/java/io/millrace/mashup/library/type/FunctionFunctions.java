package io.millrace.mashup.library.type;

import io.millrace.mashup.eval.Operators;
import io.millrace.mashup.library.KnownConnectors;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.list.Sequences;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.source.Pause;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.function.Function;

/** The functions that call or make functions. */
final class FunctionFunctions {
    private FunctionFunctions() {}

    static void declare(Library library) {
        library.function(
                "Function.Invoke(function as function, args as list) as any",
                args -> args.function(0).invoke(args.list(1).values().toArray(Value[]::new)));
        library.function("Function.InvokeAfter(function as function, delay as duration) as any", args -> {
            Pause.of(args.get(1).as(DurationValue.class, Kind.DURATION).duration());
            return args.function(0).invoke();
        });
        library.function(
                "Function.InvokeWithErrorContext(function as function, context as text) as any",
                args -> args.function(0).invoke());
        library.function(
                "Function.From(functionType as type, function as function) as function",
                args -> unchecked(args.type(0), args.function(1)));
        library.function(
                "Function.ScalarVector(scalarFunctionType as type, vectorFunction as function) as function",
                args -> typed(args.type(0), arguments -> {
                    TableValue oneRow = TableValue.of(Columns.of(args.type(0)), List.<Lazy[]>of(arguments));
                    return Sequences.exactlyOne(
                                    args.function(1).invoke(oneRow).asList().cursor())
                            .force();
                }));
        library.function("Function.IsDataSource(function as function) as logical", args -> {
            String name = args.function(0).libraryName();
            return LogicalValue.of(name != null
                    && (KnownConnectors.isConnector(name)
                            || Plugins.installed().connectorOf(name).isPresent()));
        });
    }

    /** A function is known by its type object, so each gets its own. */
    private static Value typed(TypeValue given, Function<Value[], Value> body) {
        TypeValue type = TypeFunctions.of(Kind.FUNCTION, given);
        return FunctionValue.of(
                type.withFacets(type.facets()), arguments -> Operators.assertType(body.apply(arguments), type.inner()));
    }

    /** The type only describes the function: Power Query checks neither the arguments nor the result against it. */
    private static Value unchecked(TypeValue given, FunctionValue body) {
        TypeValue type = TypeFunctions.of(Kind.FUNCTION, given);
        return new FunctionValue() {
            @Override
            protected TypeValue ownType() {
                return type;
            }

            @Override
            public Value invoke(Value... arguments) {
                return body.invoke(ListValue.of(List.of(arguments)));
            }
        };
    }
}
