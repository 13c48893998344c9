package io.millrace.connectors.scaffold;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.library.convert.NumberConversions;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TableValue;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a row of totals from a row of data. */
public final class TotalRows {
    /** What spreadsheets and their pivot tables write, in their commonest languages. */
    private static final Pattern LABEL = Pattern.compile("(?iu)\\s*("
            + "((grand|sub)[ -]?)?(totals?|sum)|(gesamt|zwischen|end)?(summe|ergebnis)|(ins)?gesamt|gesamtbetrag"
            + "|total (g[eé]n[eé]ral|geral)|sous-total|totale( complessivo| generale)?|(eind|sub)?totaal"
            + "|totalt|(total)?summa|totalsum|hovedtotal|i alt|(kaikki )?yhteensä|suma( końcowa| total)?|razem"
            + "|celkem|celkový součet|összesen|végösszeg|(genel )?toplam|итого|всего|общий итог"
            + "|合計|合计|総計|總計|总计|합계|총합계):?\\s*");

    /** Among fewer rows, a sum is too often a coincidence. */
    private static final int FEWEST_ROWS = 3;

    /** Reports have totals. Larger files are extracts, and are not read once more for this. */
    private static final int MOST_ROWS = 50_000;

    private TotalRows() {}

    static boolean isLabel(String text) {
        return LABEL.matcher(text).matches();
    }

    /** Whether a column of the last row holds the sum of the rows above it, and that row starts with no number. */
    static boolean lastRowIsASum(TableValue table, long rowCount, List<String> lastRow) {
        if (rowCount <= FEWEST_ROWS
                || rowCount > MOST_ROWS
                || lastRow.isEmpty()
                || lastRow.get(0).matches(".*\\d.*")) {
            return false;
        }
        return Stream.of("en-US", "de-DE").map(Culture::of).anyMatch(culture -> lastRowIsASum(table, lastRow, culture));
    }

    private static boolean lastRowIsASum(TableValue table, List<String> lastRow, Culture culture) {
        double[] last =
                lastRow.stream().mapToDouble(text -> number(text, culture)).toArray();
        double[] sums = new double[last.length];
        int[] counts = new int[last.length];
        table.rows().forEach(row -> {
            for (int i = 0; i < last.length; i++) {
                double number = last[i] == 0 ? 0 : number(HeaderRow.text(row[i]), culture);
                sums[i] += number;
                counts[i] += number == 0 ? 0 : 1;
            }
        });
        for (int i = 0; i < last.length; i++) {
            if (counts[i] > FEWEST_ROWS && Math.abs(sums[i] - 2 * last[i]) <= Math.abs(last[i]) * 1e-9) {
                return true;
            }
        }
        return false;
    }

    private static double number(String text, Culture culture) {
        NumberValue number = NumberConversions.parse(text, culture);
        return number == null ? 0 : number.doubleValue();
    }
}
