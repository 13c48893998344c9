package io.millrace.mashup.library.text;

import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Windows code pages and byte-order marks. */
public final class TextEncodings {
    /** The mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
    private static final List<Charset> WITH_MARKS = List.of(
            StandardCharsets.UTF_8,
            Charset.forName("UTF-32LE"),
            Charset.forName("UTF-32BE"),
            StandardCharsets.UTF_16LE,
            StandardCharsets.UTF_16BE);

    private static final int LONGEST_MARK = 4;

    /** The letters whose plain forms Unicode's decomposition does not give. */
    private static final String STROKED = "ŁłØøĐđĦħŦŧı";

    private static final String UNSTROKED = "LlOoDdHhTti";

    private TextEncodings() {}

    /** Raises an M error if Java has no such encoding. */
    public static Charset charset(int codePage) {
        String name = switch (codePage) {
            case 65001 -> "UTF-8";
            case 1200 -> "UTF-16LE";
            case 1201 -> "UTF-16BE";
            case 12000 -> "UTF-32LE";
            case 12001 -> "UTF-32BE";
            case 20127 -> "US-ASCII";
            case 10000 -> "x-MacRoman";
            case 20866 -> "KOI8-R";
            case 21866 -> "KOI8-U";
            case 50220 -> "ISO-2022-JP";
            case 20932, 51932 -> "EUC-JP";
            case 51949 -> "EUC-KR";
            case 54936 -> "GB18030";
            case 874, 932, 936, 949, 950 -> "ms" + codePage;
            default ->
                codePage > 28590 && codePage < 28607
                        ? "ISO-8859-" + (codePage - 28590)
                        : String.format(Locale.ROOT, "cp%03d", codePage);
        };
        if (!Charset.isSupported(name)) {
            throw MError.expression(
                    "The encoding " + codePage + " is not known. Use a code page such as 65001 for UTF-8.");
        }
        return Charset.forName(name);
    }

    /** The encoding of an optional argument: UTF-8 if it is null. */
    public static Charset charset(Value codePage) {
        return codePage.isNull() ? StandardCharsets.UTF_8 : charset(codePage.asInt());
    }

    /** The encoding whose byte-order mark starts these bytes, or null. */
    public static @Nullable Charset marked(byte[] start) {
        for (Charset charset : WITH_MARKS) {
            byte[] mark = mark(charset);
            if (start.length >= mark.length && Arrays.equals(start, 0, mark.length, mark, 0, mark.length)) {
                return charset;
            }
        }
        return null;
    }

    /** Decodes a binary. A byte-order mark is dropped, and overrides the code page. */
    public static Reader reader(BinaryValue binary, Value codePage) {
        Charset stated = charset(codePage);
        PushbackInputStream in = new PushbackInputStream(binary.open(), LONGEST_MARK);
        try {
            byte[] start = in.readNBytes(LONGEST_MARK);
            Charset marked = marked(start);
            int skipped = marked == null ? 0 : mark(marked).length;
            in.unread(start, skipped, start.length - skipped);
            return new InputStreamReader(in, marked == null ? stated : marked);
        } catch (IOException e) {
            throw binary.unreadable(e);
        }
    }

    public static String decode(BinaryValue binary, Value codePage) {
        try (Reader reader = reader(binary, codePage)) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        } catch (IOException e) {
            throw binary.unreadable(e);
        }
    }

    static BinaryValue encode(String text, Value codePage, boolean withMark) {
        Charset charset = charset(codePage);
        boolean marked = withMark && charset.name().startsWith("UTF-");
        return BinaryValue.of((marked ? "\uFEFF" + text : bestFit(text, charset)).getBytes(charset));
    }

    /** Windows writes a letter that a code page lacks without its accent. Queries use that to remove accents. */
    private static String bestFit(String text, Charset charset) {
        CharsetEncoder encoder = charset.newEncoder();
        if (charset.equals(StandardCharsets.US_ASCII) || charset.name().startsWith("UTF-") || encoder.canEncode(text)) {
            return text;
        }
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            if (Character.isLetter(c) && !encoder.canEncode(c)) {
                int stroked = STROKED.indexOf(c);
                char plain = stroked >= 0
                        ? UNSTROKED.charAt(stroked)
                        : Normalizer.normalize(String.valueOf(c), Normalizer.Form.NFD)
                                .charAt(0);
                chars[i] = encoder.canEncode(plain) ? plain : c;
            }
        }
        return new String(chars);
    }

    private static byte[] mark(Charset charset) {
        return "\uFEFF".getBytes(charset);
    }
}
