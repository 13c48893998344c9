package io.millrace.mashup.csv;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.text.TextEncodings;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Binary.InferContentType, which judges by the first bytes. */
public final class ContentType {
    public static final List<String> USUAL_SEPARATORS = List.of(",", ";", "\t", "|");

    private static final Columns DELIMITERS =
            Columns.untyped(List.of("PotentialDelimiter", "QuoteStyle", "MaxColumns"));

    private ContentType() {}

    public static void declare(Library library) {
        library.function("Binary.InferContentType(source as binary) as record", ContentType::infer);
    }

    private static Value infer(Args args) {
        byte[] start = FileKind.start(args.binary(0));
        FileKind kind = FileKind.of(start);
        Map<String, Value> fields = new LinkedHashMap<>();
        fields.put(
                "Content.Type",
                TextValue.ofNullable(
                        switch (kind) {
                            case ZIP ->
                                new String(start, StandardCharsets.ISO_8859_1).contains("xl/")
                                        ? "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
                                        : "application/zip";
                            case GZIP -> "application/gzip";
                            case PDF -> "application/pdf";
                            case JSON -> "application/json";
                            case XML -> "text/xml";
                            case HTML -> "text/html";
                            case TEXT -> "text/plain";
                            case COMPOUND, PARQUET, EMPTY, OTHER -> null;
                        }));
        if (kind == FileKind.TEXT || kind == FileKind.XML || kind == FileKind.HTML) {
            Value codePage = NumberValue.of(CodePages.unicode(start));
            String text = TextEncodings.decode(BinaryValue.of(start), codePage);
            fields.put("Content.Encoding", NumberValue.of(CodePages.likeliest(start)));
            if (kind == FileKind.TEXT) {
                addDelimiters(fields, text, args.context());
            }
        }
        return RecordValue.of(fields);
    }

    private static void addDelimiters(Map<String, Value> fields, String text, Context context) {
        FunctionValue csv = Objects.requireNonNull(Library.standard().bind("Csv.Document", context))
                .asFunction();
        List<Lazy[]> rows = new ArrayList<>();
        for (String separator : USUAL_SEPARATORS) {
            CsvTable table = (CsvTable) csv.invoke(TextValue.of(text), Value.NULL, TextValue.of(separator));
            int widest = Collections.max(table.fields().map(List::size).toList());
            rows.add(new Lazy[] {TextValue.of(separator), NumberValue.of(1), NumberValue.of(widest)});
            if (widest > 1) {
                fields.put("Content.Type", TextValue.of("text/csv"));
                fields.put("Csv.PotentialDelimiters", Value.NULL);
            }
        }
        fields.replace("Csv.PotentialDelimiters", TableValue.of(DELIMITERS, rows));
    }
}
