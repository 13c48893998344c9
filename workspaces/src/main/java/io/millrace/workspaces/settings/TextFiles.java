package io.millrace.workspaces.settings;

import io.millrace.mashup.library.text.DetectedEncoding;
import io.millrace.mashup.syntax.Source;
import io.millrace.workspaces.DefinitionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads definitions however an editor saved them: UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
public final class TextFiles {
    private TextFiles() {}

    public static String read(Path file) {
        return decode(bytes(file), String.valueOf(file.getFileName()));
    }

    public static byte[] bytes(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (NoSuchFileException e) {
            throw new DefinitionException("There is no file " + file + ".");
        } catch (IOException e) {
            throw new DefinitionException(
                    "Could not read " + file + ". Check that it is a file, and that you may read it.");
        }
    }

    /** Bytes that are not Unicode are refused, because a guessed code page would silently change the text. */
    public static String decode(byte[] bytes, String name) {
        Charset charset = charsetOf(bytes);
        ByteBuffer input = ByteBuffer.wrap(bytes);
        try {
            String text = charset.newDecoder().decode(input).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            String before = new String(bytes, 0, input.position(), charset);
            throw new DefinitionException(name + ":" + new Source(name, before).lineOf(before.length())
                    + ": this line is not valid " + charset.name() + ". Save the file as UTF-8.");
        }
    }

    public static Charset charsetOf(byte[] bytes) {
        return DetectedEncoding.wide(bytes).orElse(StandardCharsets.UTF_8);
    }
}
