package io.millrace.mashup.json;

import io.millrace.mashup.json.JsonArray.Part;
import io.millrace.mashup.value.BinaryValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Guesses where a file that is one array of objects can be cut between two items, from how its first item starts. A guess is right
 * if the bytes on either side are valid lists of items.
 */
final class JsonCuts {
    static final int PART_BYTES = 1 << 21;
    private static final int WINDOW_BYTES = 1 << 14;
    private static final Pattern START = Pattern.compile("\\[\\s*+(\\{\\s*+\"[^\"]*+\")");

    private JsonCuts() {}

    /** Empty if the file is of another form, or has long stretches without a cut. */
    static List<Part> of(BinaryValue file, long size) throws IOException {
        Matcher first = START.matcher(window(file, 0));
        if (size < 2L * PART_BYTES || !first.lookingAt()) {
            return List.of();
        }
        Pattern between = Pattern.compile(",\\s*+" + Pattern.quote(first.group(1)));
        List<Part> parts = new ArrayList<>();
        long start = 1;
        while (size - start > PART_BYTES + WINDOW_BYTES) {
            Matcher cut = between.matcher(window(file, start + PART_BYTES));
            if (!cut.find()) {
                return List.of();
            }
            parts.add(new Part(start, PART_BYTES + cut.start()));
            start += PART_BYTES + cut.start() + 1;
        }
        long from = Math.max(start, size - WINDOW_BYTES);
        String end = window(file, from);
        int bracket = end.lastIndexOf(']');
        if (bracket < 0 || !end.substring(bracket + 1).matches("[ \t\r\n]*+")) {
            return List.of();
        }
        parts.add(new Part(start, from + bracket - start));
        return parts;
    }

    /** A part as a document of its own. */
    static byte[] read(BinaryValue file, Part part) throws IOException {
        byte[] array = new byte[(int) part.bytes() + 2];
        try (InputStream in = file.open()) {
            in.skipNBytes(part.start());
            // The zeros of a file that has shrunk are not valid.
            in.readNBytes(array, 1, array.length - 2);
        }
        array[0] = '[';
        array[array.length - 1] = ']';
        return array;
    }

    /** Each byte is one character. */
    private static String window(BinaryValue file, long start) throws IOException {
        try (InputStream in = file.open()) {
            in.skipNBytes(start);
            return new String(in.readNBytes(WINDOW_BYTES), StandardCharsets.ISO_8859_1);
        }
    }
}
