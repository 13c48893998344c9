package io.millrace.mashup.library.text;

import io.millrace.mashup.culture.Collation;
import io.millrace.mashup.culture.TextCase;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.Signatures;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of the library's comparers. They differ only on text: other values have their usual order. */
public final class TextComparer {
    static final TextComparer ORDINAL = new TextComparer(false, null);

    private static final TextComparer IGNORE_CASE = new TextComparer(true, null);

    /** How much longer or shorter than the text sought a match can be, through accents and ligatures. */
    private static final int MAX_STRETCH = 2;

    private final boolean foldsCase;
    private final @Nullable Collation collation;

    private TextComparer(boolean foldsCase, @Nullable Collation collation) {
        this.foldsCase = foldsCase;
        this.collation = collation;
    }

    static void declare(Library library) {
        library.function(
                "Comparer.Ordinal(x as any, y as any) as number",
                args -> NumberValue.of(ORDINAL.compareAlike(args.get(0), args.get(1))));
        library.function(
                "Comparer.OrdinalIgnoreCase(x as any, y as any) as number",
                args -> NumberValue.of(IGNORE_CASE.compareAlike(args.get(0), args.get(1))));
        library.function(
                "Comparer.FromCulture(culture as text, optional ignoreCase as nullable logical) as function",
                args -> new CultureComparer(new TextComparer(
                        false, Collation.of(args.culture(0), args.get(1).holds()))));
        library.function(
                "Comparer.Equals(comparer as function, x as any, y as any) as logical",
                args -> LogicalValue.of(
                        apply(args.function(0), args.get(1), args.get(2)).asDouble() == 0));
    }

    /** The comparer that a function is, or null if it is some other function. */
    public static @Nullable TextComparer builtIn(FunctionValue function) {
        if (function instanceof CultureComparer fromCulture) {
            return fromCulture.comparer;
        }
        String name = function.libraryName();
        return "Comparer.Ordinal".equals(name)
                ? ORDINAL
                : "Comparer.OrdinalIgnoreCase".equals(name) ? IGNORE_CASE : null;
    }

    /** Applies any comparer for a function that was given it. The library's own then take values of any two kinds. */
    public static Value apply(FunctionValue comparer, Value left, Value right) {
        TextComparer builtIn = builtIn(comparer);
        return builtIn == null ? comparer.invoke(left, right) : NumberValue.of(builtIn.compare(left, right));
    }

    /** Null counts as text here. */
    private int compareAlike(Value left, Value right) {
        if ((left.isNull() ? Kind.TEXT : left.kind()) != (right.isNull() ? Kind.TEXT : right.kind())) {
            throw MError.expression("An ordinal comparer cannot compare " + Literals.describe(left) + " with "
                            + Literals.describe(right) + ".")
                    .advise("Value.Compare orders values of different kinds.");
        }
        return compare(left, right);
    }

    /** -1, 0 or 1. */
    public int compare(Value left, Value right) {
        if (collation != null && left instanceof TextValue a && right instanceof TextValue b) {
            return Integer.signum(collation.compare(a.text(), b.text()));
        }
        return Integer.signum(foldsCase ? Ordering.compare(key(left), key(right)) : Ordering.compare(left, right));
    }

    /** A value to hash in place of this one: two keys are equal exactly if this comparer finds their values equal. */
    public Value key(Value value) {
        if (!(value instanceof TextValue text)) {
            return value;
        }
        return collation != null
                ? TextValue.of(collation.key(text.text()))
                : foldsCase ? TextValue.of(TextCase.fold(text.text())) : value;
    }

    /** Tells whether {@code sought} stands at a position in {@code text}. */
    IntPredicate matches(String text, String sought) {
        Collation order = collation;
        if (order != null) {
            return at -> lengths(sought, text.length() - at)
                    .anyMatch(length -> order.compare(text.substring(at, at + length), sought) == 0);
        }
        String within = foldsCase ? TextCase.fold(text) : text;
        String wanted = foldsCase ? TextCase.fold(sought) : sought;
        return at -> within.startsWith(wanted, at);
    }

    boolean endsWith(String text, String sought) {
        Collation order = collation;
        return order == null
                ? matches(text, sought).test(text.length() - sought.length())
                : lengths(sought, text.length())
                        .anyMatch(length -> order.compare(text.substring(text.length() - length), sought) == 0);
    }

    private static IntStream lengths(String sought, int available) {
        return IntStream.rangeClosed(sought.length() / MAX_STRETCH, Math.min(sought.length() * MAX_STRETCH, available));
    }

    private static final class CultureComparer extends FunctionValue {
        private final TypeValue type = Signatures.parse("(x as any, y as any) as number");
        private final TextComparer comparer;

        CultureComparer(TextComparer comparer) {
            this.comparer = comparer;
        }

        @Override
        public Value invoke(Value... arguments) {
            Value[] pair = bind(type, arguments);
            return NumberValue.of(comparer.compare(pair[0], pair[1]));
        }

        @Override
        protected TypeValue ownType() {
            return type;
        }
    }
}
