package io.millrace.mashup.library.text;

import com.ibm.icu.text.CharsetDetector;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * An encoding that some bytes may be in, according to ICU.
 *
 * @param confidence from 1 to 100
 */
public record DetectedEncoding(Charset charset, int confidence) {
    /** ICU gives this much to every multi-byte encoding that it cannot rule out. */
    private static final int UNINFORMED = 10;

    /** The likeliest first. Text holds no NUL, so an encoding that would give one is left out. */
    public static List<DetectedEncoding> of(byte[] sample) {
        return Arrays.stream(new CharsetDetector().setText(sample).detectAll())
                .filter(match -> match.getConfidence() != UNINFORMED && Charset.isSupported(match.getName()))
                .map(match -> new DetectedEncoding(Charset.forName(match.getName()), match.getConfidence()))
                .filter(each -> new String(sample, each.charset()).indexOf('\0') < 0)
                .toList();
    }

    /** UTF-16 or UTF-32, if the bytes are in one. Text in those has zero bytes, and other text has none. */
    public static Optional<Charset> wide(byte[] sample) {
        for (byte each : sample) {
            if (each == 0) {
                return of(sample).stream().findFirst().map(DetectedEncoding::charset);
            }
        }
        return Optional.empty();
    }
}
