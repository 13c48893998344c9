package io.millrace.connectors.scaffold;

import io.millrace.mashup.csv.CodePages;
import io.millrace.mashup.csv.FileKind;
import io.millrace.mashup.error.Remedy;
import io.millrace.mashup.library.text.TextEncodings;
import io.millrace.mashup.value.BinaryValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;

/** Chooses the code page of a data file, or asks for it. */
final class FileEncoding {
    private FileEncoding() {}

    static int detect(BinaryValue binary, QueryBuilder query) {
        byte[] start = FileKind.start(binary);
        int unicode = CodePages.unicode(start);
        Optional<byte[]> sample = unicode == CodePages.UTF_8 ? firstPartThatIsNotUtf8(binary) : Optional.empty();
        if (sample.isEmpty()) {
            return unicode;
        }
        if (TextEncodings.marked(start) != null) {
            throw QueryBuilder.refusal("The file is marked as UTF-8, but holds bytes that are not. Export it again.");
        }
        CodePages.Choice choice = CodePages.choose(sample.get());
        if (!choice.sure()) {
            throw QueryBuilder.refusal("The file is not in UTF-8, and more than one encoding fits it.")
                    .remediedBy(
                            new Remedy(
                                    Remedy.Option.ENCODING,
                                    String.valueOf(choice.page()),
                                    "Give its code page, such as {}, or save it as UTF-8. Western European is 1252, Central European 1250 and Cyrillic 1251."));
        }
        query.note("The file is not in UTF-8, so it is read as Windows-" + choice.page()
                + ". If letters come out wrong, give --encoding.");
        return choice.page();
    }

    /** Reads the whole file, since its one accented name may be on the last line. */
    private static Optional<byte[]> firstPartThatIsNotUtf8(BinaryValue binary) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.allocate(CodePages.SAMPLE_BYTES);
        CharBuffer chars = CharBuffer.allocate(CodePages.SAMPLE_BYTES);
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
