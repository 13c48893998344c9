package io.millrace.connectors.access;

import io.millrace.mashup.value.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The temporary files that hold web responses. Their folder is made when the first one is needed. */
final class ResponseFiles implements AutoCloseable {
    private final List<Path> files = new ArrayList<>();
    private @Nullable Path folder;

    synchronized Path newFile() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory("millrace-web");
            }
            Path file = Files.createFile(folder.resolve("response-" + files.size()));
            files.add(file);
            return file;
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    Path holding(String text) {
        try {
            return Files.writeString(newFile(), text);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    static Fault unwritable(IOException cause) {
        return new Fault(
                Fault.Reason.STORAGE,
                "Cannot keep a web response in the temporary folder: " + cause.getMessage() + ". Free some space in "
                        + System.getProperty("java.io.tmpdir") + ".",
                cause);
    }

    @Override
    public synchronized void close() {
        // A file that cannot be deleted is left to the system's own cleaning; that is no reason to fail a run.
        files.forEach(file -> file.toFile().delete());
        files.clear();
        if (folder != null) {
            folder.toFile().delete();
            folder = null;
        }
    }
}
