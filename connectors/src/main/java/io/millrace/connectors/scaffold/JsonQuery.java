package io.millrace.connectors.scaffold;

import io.millrace.mashup.csv.CodePages;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the query for a JSON list of objects, which may be wrapped in an object or written one to a line. */
final class JsonQuery {
    private static final int MAX_NESTING = 5;

    private JsonQuery() {}

    static void write(QueryBuilder query, String contents, int codePage, @Nullable Culture culture) {
        String lines = "Lines.FromBinary(" + contents + ", null, null, " + codePage + ")";
        if (isOneObjectPerLine(query, lines)) {
            readLines(query, lines);
        } else {
            readDocument(query, contents + (codePage == CodePages.UTF_8 ? "" : ", " + codePage));
        }
        for (int depth = 0; depth < MAX_NESTING && expand(query); depth++) {
            Evaluation.checkpoint();
        }
        TableValue table = query.value().asTable();
        new ColumnTypes(culture, false, false)
                .add(query, table.columns().names().list(), table.rows(), 0, List.of());
    }

    /** These are the steps that fold. */
    private static void readLines(QueryBuilder query, String lines) {
        query.step("Source", "Table.FromColumns({" + lines + "}, {\"Line\"})");
        query.apply("Removed blank lines", "Table.SelectRows", "each Text.Trim([Line]) <> \"\"");
        query.apply("Parsed lines", "Table.TransformColumns", "{\"Line\", Json.Document}");
        String columns = columnsOf(query.value().asTable().column("Line"));
        query.apply("Expanded lines", "Table.ExpandRecordColumn", "\"Line\"", columns);
    }

    private static void readDocument(QueryBuilder query, String arguments) {
        query.step("Source", "Json.Document(" + arguments + ")");
        if (query.value() instanceof RecordValue wrapper) {
            unwrap(query, wrapper);
        }
        query.apply(
                "Converted to table",
                "Table.FromRecords",
                columnsOf(query.value().asList()),
                "MissingField.UseNull");
    }

    private static String columnsOf(ListValue rows) {
        List<String> names = fieldNames(rows);
        if (names.isEmpty()) {
            throw QueryBuilder.refusal(
                    "The JSON is not a list of objects, so it has no columns. Start from Json.Document and shape it by hand.");
        }
        return QueryBuilder.texts(names);
    }

    private static boolean isOneObjectPerLine(QueryBuilder query, String lines) {
        List<String> first = query.evaluate(lines)
                .asList()
                .cursor()
                .map(line -> line.force().asText().strip())
                .filter(line -> !line.isEmpty())
                .limit(2)
                .toList();
        return first.size() == 2 && first.stream().allMatch(line -> line.startsWith("{") && line.endsWith("}"));
    }

    /** Takes the longest list of objects, or else the object itself as one row. */
    private static void unwrap(QueryBuilder query, RecordValue wrapper) {
        Optional<String> longest = wrapper.names().list().stream()
                .filter(name -> wrapper.get(name) instanceof ListValue list
                        && !fieldNames(list).isEmpty())
                .max(Comparator.comparingLong(name -> wrapper.get(name).asList().count()));
        query.step(
                "Rows",
                longest.map(name -> query.last() + QueryBuilder.field(name)).orElse("{" + query.last() + "}"));
        if (longest.isPresent() && wrapper.size() > 1) {
            query.note("The rows come from the field '" + longest.get() + "'. The fields beside it are left out.");
        }
    }

    /** Every field of any item; none if an item is neither a record nor null. */
    private static List<String> fieldNames(ListValue items) {
        Set<String> names = new LinkedHashSet<>();
        try (Cursor<Lazy> cursor = items.cursor()) {
            for (Lazy item = cursor.next(); item != null; item = cursor.next()) {
                if (item.force() instanceof RecordValue record) {
                    names.addAll(record.names().list());
                } else if (!item.force().isNull()) {
                    return List.of();
                }
            }
        }
        return List.copyOf(names);
    }

    /** Expands each column of objects by one level, and tells whether there was any. */
    private static boolean expand(QueryBuilder query) {
        TableValue table = query.value().asTable();
        String before = query.last();
        for (String column : table.columns().names().list()) {
            List<String> fields = fieldNames(table.column(column));
            if (!fields.isEmpty()) {
                query.apply(
                        "Expanded " + column,
                        "Table.ExpandRecordColumn",
                        Literals.text(column),
                        QueryBuilder.texts(fields),
                        QueryBuilder.texts(fields.stream()
                                .map(field -> column + "." + field)
                                .toList()));
            }
        }
        return !query.last().equals(before);
    }
}
