package io.millrace.mashup.csv;

import io.millrace.mashup.library.text.TextEncodings;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.NumberValue;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** What a file's first bytes say that it is. Its name is not trusted. */
public enum FileKind {
    ZIP,
    COMPOUND,
    PARQUET,
    GZIP,
    PDF,
    JSON,
    XML,
    HTML,
    TEXT,
    EMPTY,
    OTHER;

    private static final int START_BYTES = 1 << 16;
    private static final Pattern JSON_START = Pattern.compile("\\{\\s*[\"}]|\\[\\s*([]{\\[\"]|[-\\d.]+\\s*[],])");
    private static final Pattern HTML_START = Pattern.compile("(?i)<(!doctype html|html|head|body|table|meta)\\b");

    public static byte[] start(BinaryValue binary) {
        try (InputStream in = binary.open()) {
            return in.readNBytes(START_BYTES);
        } catch (IOException e) {
            throw binary.unreadable(e);
        }
    }

    public static FileKind of(byte[] start) {
        FileKind signed = switch (HexFormat.of().formatHex(start, 0, Math.min(4, start.length))) {
            case "504b0304" -> ZIP;
            case "d0cf11e0" -> COMPOUND;
            case "50415231" -> PARQUET;
            case "25504446" -> PDF;
            default -> start.length > 1 && start[0] == 0x1F && start[1] == (byte) 0x8B ? GZIP : TEXT;
        };
        if (signed != TEXT) {
            return signed;
        }
        String text = TextEncodings.decode(BinaryValue.of(start), NumberValue.of(CodePages.unicode(start)))
                .strip();
        if (text.isEmpty()) {
            return EMPTY;
        }
        if (text.chars().filter(c -> c < '\t' || c > '\r' && c < ' ').count() * 20 > text.length()) {
            return OTHER;
        }
        if (JSON_START.matcher(text).lookingAt()) {
            return JSON;
        }
        return HTML_START.matcher(text).lookingAt() ? HTML : text.matches("(?s)<[?!\\p{L}].*>.*") ? XML : TEXT;
    }
}
