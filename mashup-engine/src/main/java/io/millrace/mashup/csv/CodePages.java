package io.millrace.mashup.csv;

import io.millrace.mashup.library.text.DetectedEncoding;
import io.millrace.mashup.library.text.TextEncodings;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the code page of a data file from what ICU detects. */
public final class CodePages {
    public static final int UTF_8 = 65001;
    private static final int WESTERN = 1252;
    private static final int SURE = 80;

    /** ICU looks at no more than this. */
    public static final int SAMPLE_BYTES = 8000;

    /** Windows' page for each encoding that ICU detects. Where Windows has a superset, it is that. */
    private static final Map<String, Integer> PAGES = Map.ofEntries(
            Map.entry("UTF-16LE", 1200),
            Map.entry("UTF-16BE", 1201),
            Map.entry("UTF-32LE", 12000),
            Map.entry("UTF-32BE", 12001),
            Map.entry("ISO-8859-1", WESTERN),
            Map.entry("ISO-8859-2", 1250),
            Map.entry("ISO-8859-5", 28595),
            Map.entry("ISO-8859-6", 28596),
            Map.entry("ISO-8859-7", 1253),
            Map.entry("ISO-8859-8", 1255),
            Map.entry("ISO-8859-9", 1254),
            Map.entry("KOI8-R", 20866),
            Map.entry("Shift_JIS", 932),
            Map.entry("EUC-JP", 51932),
            Map.entry("EUC-KR", 949),
            Map.entry("GB18030", 54936),
            Map.entry("Big5", 950));

    private CodePages() {}

    /** The page of UTF-16 or UTF-32 text; otherwise that of UTF-8. */
    public static int unicode(byte[] start) {
        return DetectedEncoding.wide(start).flatMap(CodePages::pageOf).orElse(UTF_8);
    }

    /** For Binary.InferContentType, which cannot ask. */
    static int likeliest(byte[] start) {
        int unicode = unicode(start);
        // The sample may end within a character.
        boolean valid = unicode != UTF_8
                || !StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(start), CharBuffer.allocate(start.length), false)
                        .isError();
        return valid ? unicode : choose(start).page();
    }

    public record Choice(int page, boolean sure) {}

    /** A few accents tell ICU little, so the commonest page is taken unless another is twice as likely. */
    public static Choice choose(byte[] sample) {
        byte[] words = wordsBeyondAscii(sample);
        List<DetectedEncoding> detected = DetectedEncoding.of(words);
        String western = new String(words, TextEncodings.charset(WESTERN));
        if (detected.isEmpty()
                || detected.stream()
                        .anyMatch(
                                each -> each.confidence() * 2 >= detected.get(0).confidence()
                                        && new String(words, each.charset()).equals(western))) {
            return new Choice(WESTERN, true);
        }
        Optional<Integer> page = pageOf(detected.get(0).charset());
        return new Choice(
                page.orElse(WESTERN), page.isPresent() && detected.get(0).confidence() >= SURE);
    }

    /** English headings and codes would make any file look Western. */
    private static byte[] wordsBeyondAscii(byte[] sample) {
        return Stream.of(new String(sample, StandardCharsets.ISO_8859_1).split("[\\x00-\\x3F]+"))
                .filter(word -> word.chars().anyMatch(c -> c > 127))
                .collect(Collectors.joining(" ", " ", " "))
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    private static Optional<Integer> pageOf(Charset charset) {
        String name = charset.name();
        return Optional.ofNullable(
                name.matches("windows-\\d+")
                        ? Integer.valueOf(name.substring(name.indexOf('-') + 1))
                        : PAGES.get(name));
    }
}
