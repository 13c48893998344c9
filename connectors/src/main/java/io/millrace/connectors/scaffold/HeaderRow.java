package io.millrace.connectors.scaffold;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Where a table starts.
 *
 * @param row its first row, from 0
 * @param named whether that row names the columns, rather than holding data
 * @param above the first text above that row, or empty text
 */
public record HeaderRow(int row, boolean named, String above) {
    private static final Pattern DATUM = Pattern.compile("[-−+($€£]*\\s?\\d[-\\d\\s.,:/TZ+)%€]*");
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    /** The first row that is nearly as full as any. Titles and export details above it are sparser. */
    static HeaderRow find(List<List<Lazy>> rows) {
        List<List<String>> filled = rows.stream()
                .map(row -> row.stream()
                        .map(HeaderRow::text)
                        .filter(text -> !text.isBlank())
                        .toList())
                .toList();
        int most = filled.stream().mapToInt(List::size).max().orElse(0);
        if (most == 0) {
            throw QueryBuilder.refusal("The file holds no values. Export it again.");
        }
        int row = 0;
        while (filled.get(row).size() * 3 <= most * 2) {
            row++;
        }
        if (row + 1 < filled.size() && namesGroups(filled.get(row), filled.get(row + 1))) {
            row++;
        }
        if (!isLabels(filled.get(row))
                && row > 0
                && filled.get(row - 1).size() * 2 >= most
                && isLabels(filled.get(row - 1))) {
            row--;
        }
        List<String> first = filled.get(row);
        boolean named = isLabels(first) || row + 1 < filled.size() && data(first) < data(filled.get(row + 1));
        return new HeaderRow(
                row,
                named,
                filled.subList(0, row).stream()
                        .flatMap(List::stream)
                        .findFirst()
                        .orElse(""));
    }

    public static boolean isLabels(List<String> row) {
        return data(row) == 0;
    }

    private static long data(List<String> row) {
        return row.stream()
                .map(String::strip)
                .filter(text ->
                        DATUM.matcher(text).matches() && !YEAR.matcher(text).matches())
                .count();
    }

    /** A row that repeats its labels, above one that does not. */
    private static boolean namesGroups(List<String> row, List<String> next) {
        return isLabels(next)
                && Set.copyOf(row).size() * 2 <= row.size()
                && Set.copyOf(next).size() >= row.size();
    }

    static String text(Lazy cell) {
        if (!(Lazy.attempt(cell) instanceof Value value)) {
            return "#ERROR";
        }
        return value.isNull() ? "" : Conversions.toText(value, Culture.INVARIANT);
    }
}
