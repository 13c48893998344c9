package io.millrace.mashup.library.text;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Choices;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;

/** The text before, after or between delimiters. Null counts as empty text. */
final class DelimiterFunctions {
    private DelimiterFunctions() {}

    static void declare(Library library) {
        library.function(
                "Text.BeforeDelimiter(text as nullable text, delimiter as text, optional index as any) as any",
                args -> TextValue.of(Cut.of(args.get(1), args.get(2)).before(args.text(0, ""))));
        library.function(
                "Text.AfterDelimiter(text as nullable text, delimiter as text, optional index as any) as any",
                args -> TextValue.of(Cut.of(args.get(1), args.get(2)).after(args.text(0, ""))));
        library.function(
                "Text.BetweenDelimiters(text as nullable text, startDelimiter as text, endDelimiter as text, optional startIndex as any, optional endIndex as any) as any",
                args -> TextValue.of(between(args)));
    }

    /** An end that is counted from the end is sought backwards from the start delimiter. */
    private static String between(Args args) {
        Cut start = Cut.of(args.get(1), args.get(3));
        Cut end = Cut.of(args.get(2), args.get(4));
        String text = args.text(0, "");
        return end.fromEnd() ? end.after(start.before(text)) : end.before(start.after(text));
    }

    /**
     * One occurrence of a delimiter. Occurrences do not overlap, and are found from the left even if they are counted
     * from the right.
     *
     * @param skipped how many are passed over; -1 cuts at the edge of the text
     */
    private record Cut(String delimiter, int skipped, boolean fromEnd) {
        private static final int AT_START = -1;
        private static final int AT_END = -2;

        static Cut of(Value delimiter, Value index) {
            Value skipped = index;
            boolean fromEnd = false;
            if (index instanceof ListValue pair) {
                if (pair.count() != 2 || pair.values().stream().anyMatch(Value::isNull)) {
                    throw MError.expression("An index is a number, or a list of a number and a RelativePosition.");
                }
                skipped = pair.values().get(0);
                fromEnd = Choices.isSecond(pair.values().get(1), false, "RelativePosition");
            }
            int count = skipped.isNull() ? 0 : skipped.asInt() == -1 ? -1 : TextArguments.size(skipped);
            return new Cut(TextArguments.delimiter(delimiter), count, fromEnd);
        }

        String before(String text) {
            int at = find(text);
            return at == AT_START ? "" : at == AT_END ? text : text.substring(0, at);
        }

        String after(String text) {
            int at = find(text);
            return at == AT_START ? text : at == AT_END ? "" : text.substring(at + delimiter.length());
        }

        private int find(String text) {
            long wanted = fromEnd ? occurrences(text) - 1L - skipped : skipped;
            if (wanted < 0) {
                return AT_START;
            }
            int at = text.indexOf(delimiter);
            for (long i = 0; i < wanted && at >= 0; i++) {
                at = text.indexOf(delimiter, at + delimiter.length());
            }
            return at < 0 ? AT_END : at;
        }

        private int occurrences(String text) {
            int count = 0;
            for (int at = text.indexOf(delimiter); at >= 0; at = text.indexOf(delimiter, at + delimiter.length())) {
                count++;
            }
            return count;
        }
    }
}
