package io.millrace.mashup.csv;

import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits characters into rows of fields, as Power Query does. Nothing in the text is an error. */
final class CsvScanner implements AutoCloseable {
    private static final int END = -1;
    private static final int USUAL_BUFFER = 1 << 16;
    private static final int LONGEST_FIELD = 1 << 28;

    private final Reader in;
    private final CsvOptions options;
    private final boolean splitsOnSpace;
    /** The delimiter if it is one character, which is the case worth making fast. */
    private final int delimiter;

    private final boolean hasPlainDelimiter;
    private final StringBuilder field = new StringBuilder();
    /** It starts small, since many passes want only the first rows. */
    private char[] buffer = new char[1 << 9];

    private int position;
    private int limit;
    private boolean drained;

    CsvScanner(Reader in, CsvOptions options) {
        this.in = in;
        this.options = options;
        this.splitsOnSpace = options.delimiters().isEmpty();
        this.delimiter = options.delimiter().map(c -> (int) c).orElse(END);
        this.hasPlainDelimiter = delimiter != END
                && "\r\n\"".indexOf(delimiter) < 0
                && options.positions().isEmpty();
    }

    /**
     * Takes the next whole rows that are at hand, for a scanner that another thread may use. Null if {@link #readRow} must read the rest.
     */
    @Nullable
    CsvScanner split() throws IOException {
        if (!hasPlainDelimiter) {
            return null;
        }
        int end = endOfRows();
        while (end == position) {
            if (limit - position >= USUAL_BUFFER || !fill(limit - position)) {
                return null;
            }
            end = endOfRows();
        }
        CsvScanner part = new CsvScanner(Reader.nullReader(), options);
        part.buffer = Arrays.copyOfRange(buffer, position, end);
        part.limit = end - position;
        part.drained = true;
        position = end;
        return part;
    }

    /** Just past the last line feed in the buffer that ends a row, or the position if none does. */
    private int endOfRows() {
        if (!options.quotedLineBreaks()) {
            int end = limit;
            while (end > position && buffer[end - 1] != '\n') {
                end--;
            }
            return end;
        }
        int end = position;
        for (int i = position; i < limit; i++) {
            if (buffer[i] == '\n') {
                end = i + 1;
            } else if (buffer[i] == '"' && (options.quoteAlways() || startsField(i))) {
                i = closingQuote(i);
            }
        }
        return end;
    }

    private boolean startsField(int at) {
        return at == position || buffer[at - 1] == delimiter || buffer[at - 1] == '\n' || buffer[at - 1] == '\r';
    }

    /** At least the buffer's limit if it is not there. */
    private int closingQuote(int opening) {
        int i = opening + 1;
        while (i < limit && (buffer[i] != '"' || (i + 1 < limit && buffer[i + 1] == '"'))) {
            i += buffer[i] == '"' ? 2 : 1;
        }
        return i;
    }

    /** Replaces the contents of {@code fields} with the next row's. False at the end. */
    boolean readRow(List<Value> fields) throws IOException {
        fields.clear();
        if (peek(0) == END) {
            return false;
        }
        if (!options.positions().isEmpty()) {
            readFixedWidths(fields);
            return true;
        }
        boolean more = true;
        while (more) {
            more = delimiter == END ? readAnyField(fields) : readPlainFields(fields);
        }
        return true;
    }

    /**
     * Reads the next row if all of it is at hand, it has one field for each reader, and no field has a quote or a line break within it.
     * Otherwise it reads nothing and gives null.
     */
    Lazy @Nullable [] readPlainRow(FieldReader[] readers) {
        if (!hasPlainDelimiter) {
            return null;
        }
        char[] chars = buffer;
        Lazy[] row = new Lazy[readers.length];
        int at = position;
        for (int column = 0; column < row.length; column++) {
            boolean quoted = at < limit && chars[at] == '"';
            int start = quoted ? at + 1 : at;
            int end = endOfPlainText(start, quoted ? END : delimiter);
            at = quoted ? end + 1 : end;
            // A carriage return may have a line feed after it.
            if (at + 1 >= limit || (quoted && chars[end] != '"')) {
                return null;
            }
            char next = chars[at++];
            if (column < row.length - 1 ? next != delimiter : next != '\n' && next != '\r') {
                return null;
            }
            at += next == '\r' && chars[at] == '\n' ? 1 : 0;
            row[column] = readers[column].read(chars, start, end);
        }
        position = at;
        return row.length == 0 ? null : row;
    }

    private int endOfPlainText(int start, int stop) {
        char[] chars = buffer;
        for (int i = start, end = limit; i < end; i++) {
            char c = chars[i];
            if (c == stop || (c <= '"' && (c == '"' || c == '\n' || c == '\r'))) {
                return i;
            }
        }
        return limit;
    }

    /** Reads fields straight from the buffer until one needs more care. True if the row goes on. */
    private boolean readPlainFields(List<Value> fields) throws IOException {
        char[] chars = buffer;
        int start = position;
        for (int i = start, end = limit; i < end; i++) {
            char c = chars[i];
            if (c == delimiter) {
                fields.add(text(chars, start, i));
                start = i + 1;
            } else if (c <= '"') {
                if (c == '\n' || c == '\r') {
                    fields.add(text(chars, start, i));
                    position = i;
                    skipLineBreak();
                    return false;
                }
                if (c == '"') {
                    break;
                }
            }
        }
        position = start;
        return readAnyField(fields);
    }

    static Value text(char[] chars, int start, int end) {
        return start == end ? TextValue.EMPTY : TextValue.of(new String(chars, start, end - start));
    }

    /** Reads one field. True if the row goes on. */
    private boolean readAnyField(List<Value> fields) throws IOException {
        field.setLength(0);
        boolean more = false;
        for (boolean first = true; ; first = false) {
            int c = peek(0);
            if (c == END || c == '\n' || c == '\r') {
                skipLineBreak();
                break;
            }
            if (skipDelimiter(c)) {
                more = true;
                break;
            }
            position++;
            if (c == '"' && (first || options.quoteAlways())) {
                readQuoted();
            } else {
                append(c);
            }
        }
        fields.add(TextValue.of(field.toString()));
        return more;
    }

    private void readQuoted() throws IOException {
        for (int c = peek(0); c != END; c = peek(0)) {
            if ((c == '\n' || c == '\r') && !options.quotedLineBreaks()) {
                return;
            }
            position++;
            if (c == '"') {
                if (peek(0) != '"') {
                    return;
                }
                position++;
            }
            append(c);
        }
    }

    private void append(int c) {
        if (field.length() == LONGEST_FIELD) {
            throw new Fault(
                    Fault.Reason.LIMIT,
                    "A CSV field is longer than the limit of " + LONGEST_FIELD
                            + " characters. Look for a quote that is never closed.");
        }
        field.append((char) c);
    }

    private boolean skipDelimiter(int c) throws IOException {
        if (delimiter != END) {
            position += c == delimiter ? 1 : 0;
            return c == delimiter;
        }
        if (splitsOnSpace) {
            while (isSpace(peek(0))) {
                position++;
            }
            return isSpace(c);
        }
        for (String candidate : options.delimiters()) {
            int matched = 0;
            while (matched < candidate.length() && peek(matched) == candidate.charAt(matched)) {
                matched++;
            }
            if (matched > 0 && matched == candidate.length()) {
                position += matched;
                return true;
            }
        }
        return false;
    }

    private static boolean isSpace(int c) {
        return c != END && c != '\n' && c != '\r' && Character.isWhitespace(c);
    }

    private void readFixedWidths(List<Value> fields) throws IOException {
        field.setLength(0);
        for (int c = peek(0); c != END && c != '\n' && c != '\r'; c = peek(0)) {
            append(c);
            position++;
        }
        skipLineBreak();
        List<Integer> starts = options.positions();
        for (int i = 0; i < starts.size(); i++) {
            int end = i + 1 < starts.size() ? Math.min(starts.get(i + 1), field.length()) : field.length();
            fields.add(TextValue.of(field.substring(Math.min(starts.get(i), end), end)));
        }
    }

    private void skipLineBreak() throws IOException {
        if (peek(0) == '\r') {
            position++;
        }
        if (peek(0) == '\n') {
            position++;
        }
    }

    private int peek(int ahead) throws IOException {
        return position + ahead < limit || fill(ahead) ? buffer[position + ahead] : END;
    }

    private boolean fill(int ahead) throws IOException {
        if (drained) {
            return false;
        }
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        if (ahead >= buffer.length || buffer.length < USUAL_BUFFER) {
            buffer = Arrays.copyOf(buffer, 2 * Math.max(ahead, buffer.length));
        }
        while (limit <= ahead) {
            int read = in.read(buffer, limit, buffer.length - limit);
            if (read < 0) {
                return false;
            }
            limit += read;
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
