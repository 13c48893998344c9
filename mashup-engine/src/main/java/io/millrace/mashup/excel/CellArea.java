package io.millrace.mashup.excel;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rectangle of cells, counted from 0 and including its last row and column. */
record CellArea(int top, int left, int bottom, int right) {
    static final int ROWS = 1 << 20;
    static final int COLUMNS = 1 << 14;
    static final CellArea NONE = new CellArea(ROWS, COLUMNS, -1, -1);

    private static final Pattern RANGE = Pattern.compile("([A-Z]{0,3})(\\d{0,7})(?::([A-Z]{0,3})(\\d{0,7}))?");

    /** The area of {@code B2}, {@code $A$1:$C$9}, {@code A:C} or {@code 1:3}; {@link #NONE} for other text. */
    static CellArea parse(String reference) {
        Matcher range = RANGE.matcher(reference.replace("$", ""));
        if (!range.matches()
                || range.group(3) == null
                        && (range.group(1).isEmpty() || range.group(2).isEmpty())) {
            return NONE;
        }
        int last = range.group(3) == null ? 1 : 3;
        CellArea area = new CellArea(
                range.group(2).isEmpty() ? 0 : Integer.parseInt(range.group(2)) - 1,
                Math.max(column(range.group(1)), 0),
                range.group(last + 1).isEmpty() ? ROWS - 1 : Integer.parseInt(range.group(last + 1)) - 1,
                range.group(last).isEmpty() ? COLUMNS - 1 : column(range.group(last)));
        return area.top < 0 || area.right >= COLUMNS || area.bottom < area.top || area.width() == 0 ? NONE : area;
    }

    /** The column that a reference's leading letters name, or -1 if it has none. */
    static int column(String reference) {
        int number = 0;
        for (int i = 0; i < reference.length() && reference.charAt(i) >= 'A' && number <= COLUMNS; i++) {
            number = number * 26 + reference.charAt(i) - 'A' + 1;
        }
        return number - 1;
    }

    int width() {
        return Math.max(0, right - left + 1);
    }

    CellArea union(CellArea other) {
        return new CellArea(
                Math.min(top, other.top),
                Math.min(left, other.left),
                Math.max(bottom, other.bottom),
                Math.max(right, other.right));
    }

    CellArea withRows(int first, int last) {
        return new CellArea(first, left, last, right);
    }
}
