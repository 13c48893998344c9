package io.millrace.mashup.value;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Bytes, which may lie in a file or behind a request and are then read only when needed. */
public abstract non-sealed class BinaryValue extends Value {
    private @Nullable Site site;

    protected BinaryValue() {
        super(Kind.BINARY);
    }

    /** Takes ownership of the array. */
    public static BinaryValue of(byte[] bytes) {
        return new BinaryValue() {
            @Override
            protected InputStream openStream() {
                return new ByteArrayInputStream(bytes);
            }

            @Override
            public byte[] bytes() {
                return bytes;
            }

            @Override
            public long length() {
                return bytes.length;
            }
        };
    }

    protected abstract InputStream openStream() throws IOException;

    /** A new stream from the first byte. */
    public final InputStream open() {
        try {
            return openStream();
        } catch (IOException e) {
            throw unreadable(e);
        } catch (MashupException e) {
            throw e.at(site);
        }
    }

    /** An existing local file that holds exactly these bytes, if there is one. Asking counts as reading it. */
    public Optional<Path> file() {
        return Optional.empty();
    }

    /** All the bytes. Do not change the array. */
    public byte[] bytes() {
        try (InputStream in = open()) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public long length() {
        try (InputStream in = open()) {
            return in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** What to throw when reading these bytes fails midway. It is no M error, lest half the data pass for all. */
    public MashupException unreadable(IOException cause) {
        return new Fault(Fault.Reason.TRANSIENT, "Reading failed: " + cause.getMessage(), cause).at(site);
    }

    /** The call that made this value. */
    protected final @Nullable Site site() {
        return site;
    }

    @Override
    public final void createdAt(Site place) {
        if (site == null) {
            site = place;
        }
    }
}
