package io.millrace.mashup.library.text;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TextValue;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads lines that end in CR, LF or both. Quotes are kept, and only decide which line breaks count. */
final class LineCursor implements Cursor<Lazy> {
    record Options(DelimitedText quotes, char delimiter, boolean keepsSeparators) {}

    private final Reader reader;
    private final Options options;
    private final Function<IOException, RuntimeException> failure;
    private final char[] buffer = new char[8192];
    private int at;
    private int filled;

    LineCursor(Reader reader, Options options, Function<IOException, RuntimeException> failure) {
        this.reader = reader;
        this.options = options;
        this.failure = failure;
    }

    @Override
    public @Nullable Lazy next() {
        if (!hasMore()) {
            return null;
        }
        StringBuilder line = new StringBuilder();
        boolean quoted = false;
        boolean mayOpenQuote = true;
        while (hasMore()) {
            char c = buffer[at++];
            if (!quoted && (c == '\r' || c == '\n')) {
                boolean both = c == '\r' && hasMore() && buffer[at] == '\n';
                at += both ? 1 : 0;
                line.append(!options.keepsSeparators() ? "" : both ? "\r\n" : String.valueOf(c));
                break;
            }
            boolean counts = c == '"' && options.quotes() != DelimitedText.PLAIN && (quoted || mayOpenQuote);
            quoted ^= counts;
            mayOpenQuote = counts || c == options.delimiter() || options.quotes() == DelimitedText.QUOTES_ANYWHERE;
            TextArguments.allowedLength(line.append(c).length());
        }
        return TextValue.of(line.toString());
    }

    private boolean hasMore() {
        if (at == filled) {
            try {
                at = 0;
                filled = Math.max(0, reader.read(buffer));
            } catch (IOException e) {
                throw failure.apply(e);
            }
        }
        return at < filled;
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }
}
