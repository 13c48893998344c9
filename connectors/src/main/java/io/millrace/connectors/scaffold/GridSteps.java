package io.millrace.connectors.scaffold;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The steps from a grid of cells to a table: titles, headers, spaces, and blank or total rows. */
final class GridSteps {
    private final QueryBuilder query;
    private final long rowsAbove;
    private final List<String> names;
    private final boolean[] filled;
    private final boolean[] padded;
    private long rowCount;
    private boolean hasBlankRows;
    private List<String> lastRow = List.of();

    private GridSteps(QueryBuilder query, long rowsAbove) {
        this.query = query;
        this.rowsAbove = rowsAbove;
        TableValue table = query.value().asTable();
        names = table.columns().names().list();
        filled = new boolean[names.size()];
        padded = new boolean[names.size()];
        table.rows().forEach(this::survey);
    }

    static void add(QueryBuilder query, HeaderRow header, ColumnTypes types) {
        if (header.row() > 0) {
            query.apply("Skipped rows above", "Table.Skip", Integer.toString(header.row()));
        }
        if (!header.above().isEmpty()) {
            query.note("The table starts at row " + (header.row() + 1) + ". What is above it is left out, from "
                    + Literals.brief(TextValue.of(header.above())) + " on.");
        }
        if (header.named()) {
            query.apply("Promoted headers", "Table.PromoteHeaders", "[PromoteAllScalars = true]");
            nameBlankHeadings(query);
            List<String> names = query.value().asTable().columns().names().list();
            List<String> stripped = names.stream().map(String::strip).toList();
            if (!stripped.equals(names) && Set.copyOf(stripped).size() == names.size()) {
                query.apply("Trimmed headers", "Table.TransformColumnNames", "Text.Trim");
            }
        } else {
            query.note(
                    "The first row looks like data, so the columns are numbered. If it is a header, add Table.PromoteHeaders.");
        }
        GridSteps grid = new GridSteps(query, header.row() + (header.named() ? 1 : 0));
        grid.tidy(types);
    }

    /** Promoting headers keeps a blank one, and calls the next ones _1, _2 and so on. */
    private static void nameBlankHeadings(QueryBuilder query) {
        List<String> names = query.value().asTable().columns().names().list();
        Set<String> taken = new HashSet<>(names);
        List<String> renames = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (name.isBlank() || (!renames.isEmpty() && name.matches("\\s*_\\d+"))) {
                String numbered = "Column" + (i + 1);
                while (!taken.add(numbered)) {
                    numbered += "_";
                }
                renames.add(QueryBuilder.texts(List.of(name, numbered)));
            }
        }
        if (!renames.isEmpty()) {
            query.apply("Named blank headings", "Table.RenameColumns", "{" + String.join(", ", renames) + "}");
        }
    }

    private void survey(Lazy[] row) {
        rowCount++;
        List<String> texts = Arrays.stream(row).map(HeaderRow::text).toList();
        boolean blank = true;
        for (int i = 0; i < row.length; i++) {
            String text = texts.get(i);
            filled[i] |= !text.isBlank();
            blank &= text.isBlank();
        }
        for (int i = 0; i < row.length && !blank; i++) {
            padded[i] |= texts.get(i).strip().length() < texts.get(i).length();
        }
        hasBlankRows |= blank;
        lastRow = blank ? lastRow : texts;
    }

    private void tidy(ColumnTypes types) {
        if (lastRow.isEmpty()) {
            query.note("There are no rows below the header, so every column is typed as text.");
        }
        List<String> unnamed = columns(i -> !filled[i] && names.get(i).matches("Column\\d+_*"));
        List<String> trimmed = columns(i -> padded[i] && !unnamed.contains(names.get(i)));
        int label = IntStream.range(0, lastRow.size())
                .filter(i -> !lastRow.get(i).isBlank())
                .findFirst()
                .orElse(-1);
        boolean hasTotal = label >= 0 && rowCount > 1 && TotalRows.isLabel(lastRow.get(label));
        TableValue untidy = query.value().asTable();
        if (hasTotal) {
            query.apply(
                    "Removed totals",
                    "Table.SelectRows",
                    "each " + QueryBuilder.field(names.get(label)) + " <> " + Literals.text(lastRow.get(label)));
            query.note("Rows that have " + Literals.text(lastRow.get(label)) + " in the column '" + names.get(label)
                    + "' are taken for totals and left out.");
        } else if (TotalRows.lastRowIsASum(untidy, rowCount, lastRow)) {
            query.note(
                    "The last row is kept, but it holds the sum of the rows above. If it is a total, add Table.RemoveLastN.");
        }
        if (hasBlankRows) {
            query.apply(
                    "Removed blank rows",
                    "Table.SelectRows",
                    "each List.MatchesAny(Record.FieldValues(_), each _ <> null and Text.Trim(Text.From(_)) <> \"\")");
        }
        if (!unnamed.isEmpty()) {
            query.apply("Removed empty columns", "Table.RemoveColumns", QueryBuilder.texts(unnamed));
        }
        if (!trimmed.isEmpty()) {
            query.apply(
                    "Trimmed text",
                    "Table.TransformColumns",
                    trimmed.stream()
                            .map(name -> "{" + Literals.text(name) + ", each if _ is text then Text.Trim(_) else _}")
                            .collect(Collectors.joining(", ", "{", "}")));
        }
        // Types are found from the rows as they lie in the file, so that a note can give a row's true number.
        Lazy[] skipped = new Lazy[names.size()];
        Arrays.fill(skipped, Value.NULL);
        Cursor<Lazy[]> rows = untidy.rows()
                .map(row -> hasTotal && HeaderRow.text(row[label]).equals(lastRow.get(label)) ? skipped : row);
        types.add(query, names, rows, rowsAbove, unnamed);
    }

    private List<String> columns(IntPredicate wanted) {
        return IntStream.range(0, names.size())
                .filter(wanted)
                .mapToObj(names::get)
                .toList();
    }
}
