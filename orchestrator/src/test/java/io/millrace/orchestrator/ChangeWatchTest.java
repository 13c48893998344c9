package io.millrace.orchestrator;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.millrace.mashup.value.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeWatchTest {
    @TempDir
    Path folder;

    @Test
    void aSourceThatChangesDuringAFailedRefreshStartsAnother() throws IOException {
        ChangeWatch watch = new ChangeWatch(folder);
        Path source = folder.resolve("numbers.csv");
        watch.beforeRefresh();
        Files.writeString(source, "1\n");
        assertWakes(watch, Set.of("absent - " + source));

        // This refresh fails before it gets to the source.
        watch.beforeRefresh();
        Files.writeString(source, "1\n2\n");

        assertWakes(watch, Set.of());
    }

    private static void assertWakes(ChangeWatch watch, Set<String> observations) {
        Cancellation cancellation = new Cancellation();
        try {
            assertTimeoutPreemptively(Duration.ofSeconds(60), () -> watch.await(observations, cancellation));
        } finally {
            cancellation.cancel();
        }
    }
}
