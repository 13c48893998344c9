package io.millrace.mashup.source;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * The answer to a {@link WebRequest}.
 *
 * @param headers by name, in any case
 * @param body a local file that lasts as long as the {@link Sources} do
 */
public record WebResponse(int status, Map<String, String> headers, Path body) {
    /** The start of the body, as text. */
    public String excerpt(int bytes) {
        try (InputStream in = Files.newInputStream(body)) {
            return new String(in.readNBytes(bytes), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
