package io.millrace.mashup.library.text;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.Occurrence;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Looking for text within text. */
final class TextSearchFunctions {
    private TextSearchFunctions() {}

    static void declare(Library library) {
        library.nullPropagating(
                "Text.Contains(text as nullable text, substring as text, optional comparer as nullable function) as nullable logical",
                args -> LogicalValue.of(
                        args.has(2)
                                ? IntStream.rangeClosed(0, args.text(0).length())
                                        .anyMatch(matches(args, 2))
                                : args.text(0).contains(args.text(1))));
        library.nullPropagating(
                "Text.StartsWith(text as nullable text, substring as text, optional comparer as nullable function) as nullable logical",
                args -> LogicalValue.of(matches(args, 2).test(0)));
        library.nullPropagating(
                "Text.EndsWith(text as nullable text, substring as text, optional comparer as nullable function) as nullable logical",
                args -> LogicalValue.of(comparer(args, 2).endsWith(args.text(0), args.text(1))));
        library.function(
                "Text.PositionOf(text as text, substring as text, optional occurrence as nullable number, optional comparer as nullable function) as any",
                args -> positions(args.text(0), args.text(1).length(), matches(args, 3), args.get(2)));
        library.function(
                "Text.PositionOfAny(text as text, characters as list, optional occurrence as nullable number) as any",
                args -> {
                    String text = args.text(0);
                    IntPredicate wanted = TextArguments.characters(args.get(1));
                    return positions(text, 1, at -> at < text.length() && wanted.test(text.charAt(at)), args.get(2));
                });
    }

    private static IntPredicate matches(Args args, int comparer) {
        return comparer(args, comparer).matches(args.text(0), args.text(1));
    }

    private static TextComparer comparer(Args args, int position) {
        TextComparer comparer =
                args.has(position) ? TextComparer.builtIn(args.function(position)) : TextComparer.ORDINAL;
        if (comparer == null) {
            throw MError.expression("A custom comparer cannot be used in this context.")
                    .advise("Use Comparer.Ordinal, Comparer.OrdinalIgnoreCase or Comparer.FromCulture.");
        }
        return comparer;
    }

    /** The matches of Occurrence.All do not overlap. */
    private static Value positions(String text, int length, IntPredicate matches, Value occurrence) {
        IntStream found = IntStream.range(0, Math.max(1, text.length())).filter(matches);
        return switch (Occurrence.of(occurrence)) {
            case FIRST -> NumberValue.of(found.findFirst().orElse(-1));
            case LAST -> NumberValue.of(found.max().orElse(-1));
            case ALL -> {
                List<Value> all = new ArrayList<>();
                int at = 0;
                while (at < text.length()) {
                    boolean match = matches.test(at);
                    if (match) {
                        all.add(NumberValue.of(at));
                    }
                    at += match ? Math.max(1, length) : 1;
                }
                yield ListValue.of(all);
            }
        };
    }
}
