package io.millrace.mashup.library;

import io.millrace.mashup.culture.FormatException;
import io.millrace.mashup.value.ColumnList;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Total;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.time.DateTimeException;
import org.jspecify.annotations.Nullable;

/** A declared function, bound to a context. */
final class LibraryFunction extends FunctionValue {
    private final String name;
    private final String signature;
    private final TypeValue type;
    private final Library.Body body;
    private final Context context;
    private final boolean takesOneList;

    /** For each parameter, a bit for each kind that it takes. */
    private final int[] parameters;

    private final int required;
    private final int propagating;
    private final boolean countsRows;
    private final Tracing tracing;

    /** @param propagating how many of the first arguments make the result null if they are */
    LibraryFunction(String name, String signature, int propagating, Library.Body body, Context context) {
        this.propagating = propagating;
        this.countsRows = name.equals("List.Count");
        this.tracing = new Tracing(name);
        this.name = name;
        this.signature = signature;
        this.type = Signatures.parse(signature);
        this.body = body;
        this.context = context;
        this.parameters = type.members().stream()
                .mapToInt(member -> kindsOf(member.type()))
                .toArray();
        this.required = requiredParameterCount();
        this.takesOneList = name.startsWith("List.") && required == 1;
    }

    private static int kindsOf(TypeValue parameter) {
        int kinds = 0;
        for (Kind kind : Kind.values()) {
            kinds |= parameter.accepts(kind) ? 1 << kind.ordinal() : 0;
        }
        return kinds;
    }

    @Override
    public Value invoke(Value... arguments) {
        // Despite its signature it counts rows in Power Query, and published queries give it to Table.Group.
        if (countsRows && arguments.length == 1 && arguments[0] instanceof TableValue table) {
            return NumberValue.of(table.lookUps().rowCount());
        }
        if (takesOneList && arguments.length == 1 && arguments[0] instanceof ColumnList column) {
            return column.resultOf(
                    name, () -> Evaluation.executor().aggregate(name, column).orElseGet(() -> run(arguments)));
        }
        return run(arguments);
    }

    private Value run(Value[] arguments) {
        Value[] bound = bound(arguments);
        for (int i = 0; i < propagating; i++) {
            if (bound[i].isNull()) {
                return NULL;
            }
        }
        try {
            Value result = body.apply(new Args(bound, context));
            if (result.kind().isStructured()) {
                tracing.note(result, bound);
            }
            return result;
        } catch (FormatException e) {
            throw MError.expression(String.valueOf(e.getMessage()));
        } catch (DateTimeException | ArithmeticException e) {
            throw MError.expression(name + " cannot give a result in range: " + e.getMessage() + ".");
        }
    }

    /** The quick way for a call that is right. Any other goes to {@link #bind}. */
    private Value[] bound(Value[] arguments) {
        if (arguments.length < required || arguments.length > parameters.length) {
            return bind(type, arguments);
        }
        for (int i = 0; i < arguments.length; i++) {
            if ((parameters[i] >> arguments[i].kind().ordinal() & 1) == 0) {
                return bind(type, arguments);
            }
        }
        if (arguments.length == parameters.length) {
            return arguments;
        }
        Value[] bound = new Value[parameters.length];
        for (int i = 0; i < bound.length; i++) {
            bound[i] = i < arguments.length ? arguments[i] : NULL;
        }
        return bound;
    }

    @Override
    protected TypeValue ownType() {
        return type;
    }

    @Override
    public String libraryName() {
        return name;
    }

    @Override
    public Object identity() {
        return signature;
    }

    @Override
    public @Nullable Total newTotal() {
        return body instanceof Library.Totalling totalling ? totalling.total().get() : null;
    }
}
