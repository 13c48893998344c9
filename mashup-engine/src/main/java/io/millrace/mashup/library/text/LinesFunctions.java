package io.millrace.mashup.library.text;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Choices;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.OptionNames;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.io.StringReader;
import java.io.UncheckedIOException;

/** Between text, lines and bytes. */
final class LinesFunctions {
    private LinesFunctions() {}

    static void declare(Library library) {
        library.nullPropagating(
                "Text.FromBinary(binary as nullable binary, optional encoding as nullable number) as nullable text",
                args -> TextValue.of(TextEncodings.decode(args.binary(0), args.get(1))));
        library.nullPropagating(
                "Text.ToBinary(text as nullable text, optional encoding as nullable number, optional includeByteOrderMark as nullable logical) as nullable binary",
                args -> TextEncodings.encode(
                        args.text(0), args.get(1), args.get(2).holds()));
        library.function(
                "Lines.FromText(text as text, optional quoteStyle as any, optional includeLineSeparators as nullable logical) as list",
                args -> {
                    LineCursor.Options options = options(args);
                    return ListValue.streamed(
                            () -> new LineCursor(new StringReader(args.text(0)), options, UncheckedIOException::new));
                });
        library.function(
                "Lines.FromBinary(binary as binary, optional quoteStyle as any, optional includeLineSeparators as nullable logical, optional encoding as nullable number) as list",
                args -> {
                    BinaryValue binary = args.binary(0);
                    LineCursor.Options options = options(args);
                    Value encoding =
                            args.get(1) instanceof RecordValue record ? record.getOrNull("Encoding") : args.get(3);
                    return ListValue.streamed(
                            () -> new LineCursor(TextEncodings.reader(binary, encoding), options, binary::unreadable));
                });
        library.function(
                "Lines.ToText(lines as list, optional lineSeparator as nullable text) as text",
                args -> TextValue.of(join(args)));
        library.function(
                "Lines.ToBinary(lines as list, optional lineSeparator as nullable text, optional encoding as nullable number, optional includeByteOrderMark as nullable logical) as binary",
                args -> TextEncodings.encode(
                        join(args), args.get(2), args.get(3).holds()));
    }

    private static LineCursor.Options options(Args args) {
        if (!(args.get(1) instanceof RecordValue record)) {
            boolean csv = TextArguments.isCsv(args.get(1), false);
            return new LineCursor.Options(
                    csv ? DelimitedText.QUOTES_ANYWHERE : DelimitedText.PLAIN,
                    ',',
                    args.get(2).holds());
        }
        OptionNames.check(record, "QuoteStyle", "CsvStyle", "Delimiter", "IncludeLineSeparators", "Encoding");
        Value csvStyle = record.getOrNull("CsvStyle");
        Value delimiter = record.getOrNull("Delimiter");
        DelimitedText quotes = Choices.isSecond(csvStyle, true, "CsvStyle")
                ? DelimitedText.QUOTES_ANYWHERE
                : DelimitedText.QUOTES_AFTER_DELIMITER;
        return new LineCursor.Options(
                TextArguments.isCsv(record.getOrNull("QuoteStyle"), !csvStyle.isNull()) ? quotes : DelimitedText.PLAIN,
                delimiter.isNull() ? ',' : TextArguments.character(delimiter),
                record.getOrNull("IncludeLineSeparators").holds());
    }

    private static String join(Args args) {
        String separator = args.text(1, "\r\n");
        StringBuilder out = new StringBuilder();
        args.list(0).cursor().forEach(line -> out.append(line.force().asText()).append(separator));
        return out.toString();
    }
}
