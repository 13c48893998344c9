package io.millrace.partitions.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.storage.LocalStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCacheTest {
    @TempDir
    Path folder;

    private final List<String> downloaded = new ArrayList<>();

    /** The cache, with room for two files, as a new process would see it some hours from now. */
    private FileCache after(int hours) {
        return new FileCache(folder, 20, Clock.offset(Clock.systemUTC(), Duration.ofHours(hours)));
    }

    private Path get(FileCache cache, String key) {
        return cache.get(key, copy -> {
            downloaded.add(key);
            write(copy);
        });
    }

    private static void write(Path file) {
        try {
            Files.write(file, new byte[10]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theLeastRecentlyUsedFileMakesRoom() {
        get(after(0), "a");
        get(after(2), "b");
        get(after(4), "a");
        get(after(6), "c");
        assertThat(downloaded).containsExactly("a", "b", "c");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a", "c", "partial");
    }

    @Test
    void filesThatMayBeInUseStayEvenPastTheSize() {
        FileCache running = after(2);
        Path staged = running.stage("staged");
        write(staged);
        Path others = get(after(2), "others");
        assertThat(List.of(get(running, "own"), staged, others)).allMatch(Files::exists);
        get(after(4), "later");
        assertThat(staged).doesNotExist();
    }

    @Test
    void aCacheThatStaysOpenKeepsToItsSizeButSparesWhatARunHasUsed() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        InstantSource time = () -> now.updateAndGet(before -> before.plus(Duration.ofMinutes(40)));
        FileCache cache = new FileCache(folder, 20, time.withZone(ZoneOffset.UTC));
        Runnable release = cache.hold();
        List<Path> used =
                Stream.of("a", "b", "c", "d").map(key -> get(cache, key)).toList();
        assertThat(used).allMatch(Files::exists);
        release.run();
        get(cache, "e");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("d", "e", "partial");
    }

    @Test
    void aDownloadThatBreaksOffLeavesNoCopy() {
        assertThatThrownBy(() -> after(0).get("a", copy -> {
                    write(copy);
                    throw new Fault(Fault.Reason.STORAGE, "cut off");
                }))
                .hasMessage("cut off");
        assertThat(new LocalStorage(folder).list("")).isEmpty();
    }
}
