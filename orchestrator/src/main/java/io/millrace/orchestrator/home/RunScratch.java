package io.millrace.orchestrator.home;

import io.millrace.compute.EngineChoice;
import io.millrace.compute.EngineSettings;
import io.millrace.compute.engine.ComputeEngine;
import io.millrace.partitions.storage.LocalStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A folder of temporary files, which closing removes. */
public record RunScratch(Path path) implements AutoCloseable {
    static RunScratch at(Path path) {
        try {
            return new RunScratch(Files.createDirectories(path));
        } catch (IOException e) {
            throw LocalStorage.fault("create", path, e);
        }
    }

    /** For commands that must not write to the home. */
    public static RunScratch temporary() {
        try {
            return new RunScratch(Files.createTempDirectory("millrace"));
        } catch (IOException e) {
            throw LocalStorage.fault("create a folder in", Path.of(System.getProperty("java.io.tmpdir")), e);
        }
    }

    /** A compute engine that keeps its own files here, and reads the files here and in the home. */
    public ComputeEngine engine(Home home, EngineChoice choice) {
        return new ComputeEngine(new EngineSettings(
                choice,
                path.resolve("engine"),
                List.of(home.workspacesFolder(), path),
                EngineSettings.DEFAULT_CACHE_BYTES));
    }

    @Override
    public void close() {
        try (Stream<Path> files = Files.walk(path)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException | UncheckedIOException gone) {
            // Nothing depends on these files, and the next run tries again.
        }
    }
}
