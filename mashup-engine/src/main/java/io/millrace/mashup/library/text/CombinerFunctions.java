package io.millrace.mashup.library.text;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.Signatures;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The Combiner family. A null item counts as empty text. */
final class CombinerFunctions {
    private CombinerFunctions() {}

    static void declare(Library library) {
        library.function(
                "Combiner.CombineTextByDelimiter(delimiter as text, optional quoteStyle as nullable number) as function",
                args -> delimited(List.of(args.text(0)), true, args.get(1)));
        library.function(
                "Combiner.CombineTextByEachDelimiter(delimiters as list, optional quoteStyle as nullable number) as function",
                args -> delimited(TextArguments.delimiters(args.list(0)), false, args.get(1)));
        library.function(
                "Combiner.CombineTextByLengths(lengths as list, optional template as nullable text) as function",
                args -> fixedWidth(TextRange.ofLengths(args.list(0)), args.text(1, "")));
        library.function(
                "Combiner.CombineTextByPositions(positions as list, optional template as nullable text) as function",
                args -> fixedWidth(TextRange.ofPositions(args.list(0)), args.text(1, "")));
        library.function(
                "Combiner.CombineTextByRanges(ranges as list, optional template as nullable text) as function",
                args -> fixedWidth(TextRange.ofPairs(args.list(0)), args.text(1, "")));
    }

    private static FunctionValue combiner(Function<List<String>, String> combine) {
        return FunctionValue.of(
                Signatures.parse("(list as list) as text"),
                values -> TextValue.of(combine.apply(values[0]
                        .asList()
                        .cursor()
                        .map(Lazy::force)
                        .map(item -> item.isNull() ? "" : item.asText())
                        .toList())));
    }

    private static Value delimited(List<String> delimiters, boolean repeating, Value quoteStyle) {
        boolean quoting = TextArguments.isCsv(quoteStyle, true);
        List<String> special = Stream.concat(Stream.of("\"", "\r", "\n"), delimiters.stream())
                .filter(text -> !text.isEmpty())
                .toList();
        return combiner(items -> {
            StringBuilder out = new StringBuilder();
            for (int i = 0; i < items.size(); i++) {
                if (i > 0 && (repeating || i <= delimiters.size())) {
                    out.append(delimiters.get(repeating ? 0 : i - 1));
                }
                String item = items.get(i);
                out.append(
                        quoting && special.stream().anyMatch(item::contains)
                                ? '"' + item.replace("\"", "\"\"") + '"'
                                : item);
            }
            return out.toString();
        });
    }

    private static Value fixedWidth(List<TextRange> ranges, String template) {
        return combiner(items -> {
            StringBuilder out = new StringBuilder(template);
            for (int i = 0; i < ranges.size(); i++) {
                TextRange range = ranges.get(i);
                String item = i < items.size() ? TextArguments.clamped(items.get(i), 0, range.length()) : "";
                int end = TextArguments.allowedLength(range.offset() + item.length());
                out.append(" ".repeat(Math.max(0, end - out.length())));
                out.replace((int) range.offset(), (int) range.offset() + item.length(), item);
            }
            return out.toString();
        });
    }
}
