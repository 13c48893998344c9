package io.millrace.mashup.value;

import org.jspecify.annotations.Nullable;

/**
 * A place in M source, with the query and the step that enclose it.
 *
 * @param document the name of the file that messages cite
 * @param text all of that file
 */
public record Site(
        String document,
        String text,
        int start,
        int end,
        @Nullable String query,
        @Nullable String step) {
    private static final int EXCERPT_MARGIN = 60;

    public int line() {
        int line = 1;
        for (int i = 0; i < Math.min(start, text.length()); i++) {
            char c = text.charAt(i);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
                line++;
            }
        }
        return line;
    }

    public int column() {
        return start - lineStart(start) + 1;
    }

    /** For example {@code Sales.pq:4:17, query Orders, step "Changed type"}. */
    public String location() {
        return document + ":" + line() + ":" + column()
                + (query == null ? "" : ", query " + query)
                + (step == null ? "" : ", step \"" + step + "\"");
    }

    /** The source line, and under it a line that marks this place. Long lines are cut. */
    public String excerpt() {
        int lineStart = lineStart(start);
        int lineEnd = lineEnd(start);
        int from = Math.max(lineStart, start - EXCERPT_MARGIN);
        int to = Math.min(lineEnd, start + 2 * EXCERPT_MARGIN);
        String before =
                (from > lineStart ? "..." : "") + text.substring(from, start).stripLeading();
        String line = before + text.substring(start, to) + (to < lineEnd ? "..." : "");
        return "    " + line.replace('\t', ' ') + "\n    " + " ".repeat(before.length())
                + "^".repeat(Math.max(1, Math.min(end, to) - start));
    }

    private int lineStart(int offset) {
        int start = Math.min(offset, text.length());
        while (start > 0 && !isLineBreak(start - 1)) {
            start--;
        }
        return start;
    }

    private int lineEnd(int offset) {
        int end = Math.min(offset, text.length());
        while (end < text.length() && !isLineBreak(end)) {
            end++;
        }
        return end;
    }

    private boolean isLineBreak(int offset) {
        return text.charAt(offset) == '\n' || text.charAt(offset) == '\r';
    }

    @Override
    public String toString() {
        return location();
    }
}
