package io.millrace.mashup.json;

import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MashupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A large array in a JSON file that is known to be valid. Each pass reads its items from the file. */
public final class JsonArray extends ListValue {
    /** After these, a list is likely to be searched for every row of something. */
    private static final int PASSES_BEFORE_KEEPING = 8;

    private final BinaryValue binary;
    private final BinaryValue contents;
    private final Stamp stamp;
    private final Span span;
    private final JsonShape items;
    private final AtomicInteger passes = new AtomicInteger();
    private final AtomicReference<List<Lazy>> kept = new AtomicReference<>(List.of());

    /**
     * @param isWholeFile whether only white space lies around it
     * @param parts its items in stretches that can be read apart
     */
    public record Span(long start, long bytes, boolean isWholeFile, List<Part> parts) {}

    /** The bytes of some items, without the brackets or commas around them. */
    public record Part(long start, long bytes) {}

    record Stamp(long bytes, long modified) {
        static Stamp of(Path file) {
            return new Stamp(file.toFile().length(), file.toFile().lastModified());
        }
    }

    /** @param contents the binary itself, or its bytes in memory */
    JsonArray(BinaryValue binary, BinaryValue contents, Stamp stamp, Span span, JsonShape items) {
        this.contents = contents;
        this.binary = binary;
        this.stamp = stamp;
        this.span = span;
        this.items = items;
    }

    /** The file, if it is as it was when it was checked. */
    public Optional<Path> file() {
        return binary.file().filter(file -> Stamp.of(file).equals(stamp));
    }

    private MashupException changed() {
        return binary.unreadable(new IOException("the JSON file changed while it was read"));
    }

    public Span span() {
        return span;
    }

    public JsonShape shapeOfItems() {
        return items;
    }

    @Override
    public long count() {
        return items.count;
    }

    @Override
    public Cursor<Lazy> cursor() {
        boolean keeps = passes.incrementAndGet() > PASSES_BEFORE_KEEPING
                && span.bytes() < Runtime.getRuntime().maxMemory() / 32;
        return keeps || Objects.requireNonNull(kept.get()).size() == count() ? Cursor.of(first(count())) : read();
    }

    @Override
    public @Nullable Lazy find(long position) {
        return position < count() ? first(position + 1).get((int) position) : null;
    }

    /** Reads twice as far each time, so that no pass is left open and the passes together are linear. */
    private List<Lazy> first(long needed) {
        List<Lazy> known = Objects.requireNonNull(kept.get());
        if (known.size() < needed) {
            known = read().limit(Math.max(needed, 2L * known.size())).toList();
            kept.set(known);
        }
        return known;
    }

    private Cursor<Lazy> read() {
        if (contents.equals(binary) && file().isEmpty()) {
            throw changed();
        }
        InputStream in = contents.open();
        try {
            in.skipNBytes(span.start());
        } catch (IOException e) {
            throw binary.unreadable(e);
        }
        return JsonReader.items(new InputStreamReader(in, StandardCharsets.UTF_8), this::changed);
    }
}
