package io.millrace.connectors.file;

import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.MashupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Bytes in a file of a source. The sources are asked on every read, so that each entity that reads the file has it in its fingerprint. */
public final class SourceBinary extends BinaryValue {
    private final Supplier<Path> locate;

    public SourceBinary(Supplier<Path> locate) {
        this.locate = locate;
    }

    @Override
    protected InputStream openStream() throws IOException {
        return Files.newInputStream(locate.get());
    }

    @Override
    public Optional<Path> file() {
        try {
            return Optional.of(locate.get());
        } catch (MashupException e) {
            throw e.at(site());
        }
    }

    @Override
    public long length() {
        try {
            return Files.size(file().orElseThrow());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }
}
