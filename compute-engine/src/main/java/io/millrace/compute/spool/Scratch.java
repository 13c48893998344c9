package io.millrace.compute.spool;

import io.millrace.mashup.value.Fault;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** A folder of temporary files, created when first needed and removed at the end. */
public final class Scratch implements AutoCloseable {
    private final Path folder;
    private final AtomicLong files = new AtomicLong();

    public Scratch(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    public Path folder() {
        return folder;
    }

    public Scratch subfolder() {
        return new Scratch(folder.resolve("run" + files.incrementAndGet()));
    }

    public Path created() {
        try {
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** A path that nothing else will use. */
    public Path newFile(String extension) {
        return created().resolve(files.incrementAndGet() + "." + extension);
    }

    public Fault unwritable(IOException cause) {
        return new Fault(
                Fault.Reason.STORAGE,
                "Cannot write temporary files in " + folder + ": " + cause.getMessage()
                        + ". Free some disk space, or choose a writable home with --home.",
                cause);
    }

    /** A file that cannot be removed wastes space and does no other harm. */
    public static void delete(Path path) {
        File[] children = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
        for (File child : children == null ? new File[0] : children) {
            delete(child.toPath());
        }
        path.toFile().delete();
    }

    @Override
    public void close() {
        delete(folder);
    }
}
