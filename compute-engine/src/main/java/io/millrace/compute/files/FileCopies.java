package io.millrace.compute.files;

import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.OptionalLong;

/** Writes the temporary copies through which DuckDB reads a file that it cannot read in place. */
public final class FileCopies {
    private static final int MARK_START = 0xEF;

    private FileCopies() {}

    /** Copies some bytes of a file, and gives the copy. */
    public static Path part(Path file, long start, long bytes, Path copy) {
        return part(file, start, bytes, "", "", copy);
    }

    /** The same, with some text before and after it. */
    public static Path part(Path file, long start, long bytes, String before, String after, Path copy) {
        try (FileChannel in = FileChannel.open(file);
                FileChannel out = FileChannel.open(copy, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            out.write(StandardCharsets.UTF_8.encode(before));
            long end = start + Math.min(bytes, in.size() - start);
            for (long at = start; at < end; ) {
                long copied = in.transferTo(at, end - at, out);
                if (copied == 0) {
                    throw new EOFException();
                }
                at += copied;
            }
            out.write(StandardCharsets.UTF_8.encode(after));
            return copy;
        } catch (IOException e) {
            throw Unfoldable.gaveUp(file.getFileName() + " cannot be copied", e);
        }
    }

    /**
     * Where a CSV file in UTF-8 goes on after its first rows. Empty if only reading them as CSV can tell.
     *
     * @param quotedLineBreaks whether a quote may hide the end of a line
     */
    public static OptionalLong startOfRow(Path file, long row, boolean quotedLineBreaks) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            long position = 0;
            int c = in.read();
            for (long line = 0; line < row; position++) {
                if (c < 0 || (c == '"' && quotedLineBreaks)) {
                    return OptionalLong.empty();
                }
                int next = in.read();
                line += c == '\n' || (c == '\r' && next != '\n') ? 1 : 0;
                c = next;
            }
            // At the start of the copy, this could pass for a byte-order mark.
            return c == MARK_START || c < 0 ? OptionalLong.empty() : OptionalLong.of(position);
        } catch (IOException e) {
            return OptionalLong.empty();
        }
    }

    /** Writes rows of text as a CSV file that DuckDB reads as M does, and gives that file. */
    public static Path regular(Cursor<Lazy[]> rows, CsvLayout layout, String name, Path copy) {
        try (rows;
                Writer out = Files.newBufferedWriter(copy)) {
            StringBuilder line = new StringBuilder();
            for (Lazy[] row = rows.next(); row != null; row = rows.next()) {
                line.setLength(0);
                for (int i = 0; i < row.length; i++) {
                    if (!(row[i] instanceof TextValue field) || field.text().indexOf('\0') >= 0) {
                        throw Unfoldable.gaveUp(
                                Advice.CORRECT_LINE,
                                "column " + (i + 1) + " of " + name + " holds "
                                        + (row[i] instanceof Value value
                                                ? Literals.brief(value) + ", which SQL cannot read"
                                                : "an error, as a line has too many fields"),
                                null);
                    }
                    append(i == 0 ? line : line.append(layout.delimiter()), field.text(), layout.delimiter(), i == 0);
                }
                out.append(line.append(layout.crlf() ? "\r\n" : "\n"));
            }
            return copy;
        } catch (IOException e) {
            throw Unfoldable.gaveUp(name + " cannot be copied", e);
        } catch (MError error) {
            throw Unfoldable.gaveUp(Advice.CORRECT_LINE, name + " raises an error: " + error.explanation(), null);
        }
    }

    /** A line must not be empty, or start like a byte-order mark. */
    private static void append(StringBuilder line, String field, char delimiter, boolean first) {
        boolean quoted = first && (field.isEmpty() || field.charAt(0) == '\uFEFF');
        for (int i = 0; i < field.length() && !quoted; i++) {
            char c = field.charAt(i);
            quoted = c == delimiter || c == '"' || c == '\r' || c == '\n';
        }
        if (quoted) {
            line.append('"').append(field.replace("\"", "\"\"")).append('"');
        } else {
            line.append(field);
        }
    }
}
