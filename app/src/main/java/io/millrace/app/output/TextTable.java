package io.millrace.app.output;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Rows of text in aligned columns. */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final BitSet rightAligned = new BitSet();
    private final int[] widths;

    public TextTable(String... headings) {
        widths = new int[headings.length];
        add(List.of(headings));
    }

    TextTable alignRight(int... columns) {
        IntStream.of(columns).forEach(rightAligned::set);
        return this;
    }

    public void add(List<String> cells) {
        rows.add(cells.stream().map(cell -> cell.replaceAll("\\p{Cntrl}+", " ")).toList());
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(widths[i], width(rows.get(rows.size() - 1).get(i)));
        }
    }

    public void print(PrintWriter out) {
        print(rows.get(0), out);
        print(IntStream.of(widths).mapToObj("-"::repeat).toList(), out);
        rows.subList(1, rows.size()).forEach(row -> print(row, out));
    }

    private void print(List<String> cells, PrintWriter out) {
        StringJoiner line = new StringJoiner("  ");
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(widths[i] - width(cells.get(i)));
            line.add(rightAligned.get(i) ? padding + cells.get(i) : cells.get(i) + padding);
        }
        out.println(line.toString().stripTrailing());
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
