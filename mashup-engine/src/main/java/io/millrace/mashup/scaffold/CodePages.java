package io.millrace.mashup.scaffold;

import io.millrace.mashup.library.text.DetectedEncoding;
import io.millrace.mashup.library.text.TextEncodings;
import io.millrace.mashup.value.BinaryValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Chooses the code page of a data file from what ICU detects, or asks for it. */
final class CodePages {
    static final int UTF_8 = 65001;
    private static final int WESTERN = 1252;
    private static final int SURE = 80;

    /** ICU looks at no more than this. */
    private static final int SAMPLE_BYTES = 8000;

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

    private static final List<Integer> LATIN = List.of(1250, WESTERN, 1254);

    private CodePages() {}

    /** The page of UTF-16 or UTF-32 text; otherwise that of UTF-8. */
    static int unicode(byte[] start) {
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
        return valid ? unicode : likeliest(DetectedEncoding.of(start), start).orElse(WESTERN);
    }

    private static Optional<Integer> likeliest(List<DetectedEncoding> detected, byte[] sample) {
        return detected.stream()
                .findFirst()
                .flatMap(best -> pageOf(best.charset()))
                .map(page -> readsAsWestern(sample, page) ? WESTERN : page);
    }

    static int detect(BinaryValue binary, Query query) {
        int unicode = unicode(FileKind.start(binary));
        Optional<byte[]> sample = unicode == UTF_8 ? firstPartThatIsNotUtf8(binary) : Optional.empty();
        if (sample.isEmpty()) {
            return unicode;
        }
        List<DetectedEncoding> detected = DetectedEncoding.of(sample.get());
        int page = likeliest(detected, sample.get()).orElse(0);
        if (page == 0
                || !(page == WESTERN
                        ? hasNoRivalScript(detected)
                        : detected.get(0).confidence() >= SURE)) {
            throw Query.refusal(
                    "The file is not in UTF-8, and more than one encoding fits it. Give its code page, such as "
                            + "--encoding " + (page == 0 ? WESTERN : page)
                            + ", or save it as UTF-8. Western European is 1252, Central European 1250 and Cyrillic 1251.");
        }
        query.note("The file is not in UTF-8, so it is read as Windows-" + page
                + ". If letters come out wrong, give --encoding.");
        return page;
    }

    private static boolean readsAsWestern(byte[] sample, int page) {
        return new String(sample, TextEncodings.charset(page))
                .equals(new String(sample, TextEncodings.charset(WESTERN)));
    }

    /** English headings and codes make any file look Western, so a far smaller sign of another script counts. */
    private static boolean hasNoRivalScript(List<DetectedEncoding> detected) {
        return detected.stream()
                .filter(each -> each.confidence() * 3 >= detected.get(0).confidence())
                .flatMap(each -> pageOf(each.charset()).stream())
                .allMatch(LATIN::contains);
    }

    private static Optional<Integer> pageOf(Charset charset) {
        String name = charset.name();
        return Optional.ofNullable(
                name.matches("windows-\\d+")
                        ? Integer.valueOf(name.substring(name.indexOf('-') + 1))
                        : PAGES.get(name));
    }

    /** Reads the whole file, since its one accented name may be on the last line. */
    private static Optional<byte[]> firstPartThatIsNotUtf8(BinaryValue binary) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.allocate(SAMPLE_BYTES);
        CharBuffer chars = CharBuffer.allocate(SAMPLE_BYTES);
        try (InputStream in = binary.open()) {
            boolean atEnd = false;
            while (!atEnd) {
                bytes.put(in.readNBytes(bytes.remaining()));
                atEnd = bytes.hasRemaining();
                if (decoder.decode(bytes.flip(), chars.clear(), atEnd).isError()) {
                    return Optional.of(Arrays.copyOf(bytes.array(), bytes.limit()));
                }
                bytes.compact();
            }
            return Optional.empty();
        } catch (IOException e) {
            throw binary.unreadable(e);
        }
    }
}
