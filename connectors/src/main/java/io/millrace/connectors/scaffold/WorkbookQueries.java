package io.millrace.connectors.scaffold;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a query for each table of a workbook, and for each visible sheet that holds a table's worth of cells. */
final class WorkbookQueries {
    private static final int SAMPLE_ROWS = 1000;

    private WorkbookQueries() {}

    static List<QueryBuilder> write(Environment environment, String contents, @Nullable Culture culture) {
        String source = "Excel.Workbook(" + contents + ", null, true)";
        List<RecordValue> items = new QueryBuilder(environment, "Workbook")
                .evaluate(source)
                .asTable()
                .records()
                .filter(item -> !item.get("Kind").asText().equals("DefinedName"))
                .toList();
        boolean anyTable = items.stream().anyMatch(item -> isShown(item) && looksLikeTable(item));
        ColumnTypes types = new ColumnTypes(culture, false, true);
        List<QueryBuilder> queries = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        for (RecordValue item : items) {
            TableValue data = item.get("Data").asTable();
            String name = item.get("Name").asText();
            if (data.columns().size() == 0 || data.rows().first() == null) {
                continue;
            }
            if (!isShown(item) || anyTable && !looksLikeTable(item)) {
                leftOut.add("The sheet '" + name + "' is left out, because it "
                        + (isShown(item) ? "does not look like a table." : "is hidden."));
                continue;
            }
            QueryBuilder query = new QueryBuilder(environment, name);
            String kind = item.get("Kind").asText();
            query.step("Source", source);
            query.step(
                    "Navigation",
                    "Source{[Item = " + Literals.text(item.get("Item").asText()) + ", Kind = " + Literals.text(kind)
                            + "]}[Data]");
            if (kind.equals("Table")) {
                types.add(query, data.columns().names().list(), data.rows(), 1, List.of());
            } else {
                List<List<Lazy>> sample = sample(data);
                if (sample.stream()
                        .flatMap(List::stream)
                        .allMatch(cell -> HeaderRow.text(cell).isBlank())) {
                    continue;
                }
                GridSteps.add(query, HeaderRow.find(sample), types);
            }
            queries.add(query);
        }
        if (queries.isEmpty()) {
            throw QueryBuilder.refusal(
                    "The workbook has no visible sheet with values in its first " + SAMPLE_ROWS + " rows.");
        }
        leftOut.forEach(queries.get(0)::note);
        return queries;
    }

    private static boolean isShown(RecordValue item) {
        return !item.get("Hidden").asLogical();
    }

    private static List<List<Lazy>> sample(TableValue data) {
        return data.rows().limit(SAMPLE_ROWS).map(Arrays::asList).toList();
    }

    /** A sheet of notes has a few lines of text and no row of several cells. */
    private static boolean looksLikeTable(RecordValue item) {
        return item.get("Kind").asText().equals("Table")
                || sample(item.get("Data").asTable()).stream()
                        .anyMatch(row -> row.stream()
                                        .filter(cell -> !HeaderRow.text(cell).isBlank())
                                        .count()
                                > 1);
    }
}
