package io.millrace.orchestrator;

import io.millrace.connectors.access.Observations;
import io.millrace.mashup.value.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Waits for a change to a workspace's definitions, or to a local source that a refresh has seen. It looks at the files in turn,
 * since the system's own notices miss network drives and folders that do not exist yet.
 */
public final class ChangeWatch {
    private static final Pattern DEFINITION = Pattern.compile("(?i)[^.].*\\.(pq|pqt|json|ya?ml)");
    private static final List<String> IN_A_DATAFLOW = List.of("mashup.pq", "queryMetadata.json", "model.json");
    private static final long PAUSE_NANOS = Duration.ofMillis(250).toNanos();
    private static final int IDLE_FOR_EACH_BUSY = 10;

    private final Path folder;
    private final Set<Path> sources = new HashSet<>();
    private Map<Path, Object> before = Map.of();

    /** @param path a workspace, or one dataflow in it */
    public ChangeWatch(Path path) {
        Path whole = path.toAbsolutePath().normalize();
        boolean isWorkspace = Files.isDirectory(whole)
                && !whole.toString().toLowerCase(Locale.ROOT).endsWith(".dataflow");
        this.folder = isWorkspace ? whole : Objects.requireNonNullElse(whole.getParent(), whole);
    }

    /** Call it before each refresh, so that a change made during one is not missed. */
    public void beforeRefresh() {
        before = states();
    }

    /**
     * Returns once something has changed and then stayed still for a moment, or at a cancellation.
     *
     * @param observations of the last refresh. What earlier ones saw is still watched, since one that fails may not get that far
     */
    public void await(Set<String> observations, Cancellation cancellation) {
        Set<Path> seen = observations.stream()
                .flatMap(observation -> Observations.localPathOf(observation).stream())
                .collect(Collectors.toSet());
        sources.addAll(seen);
        // What the refresh saw is compared with what it saw, and the rest with how it was before.
        Map<Path, Object> last = new HashMap<>(before);
        last.putAll(statesOf(seen.stream()));
        boolean changed = !observations.stream().allMatch(Observations::stillHolds);
        for (long busy = 0; !cancellation.isCancelled(); ) {
            LockSupport.parkNanos(Math.max(PAUSE_NANOS, IDLE_FOR_EACH_BUSY * busy));
            long start = System.nanoTime();
            Map<Path, Object> now = states();
            busy = System.nanoTime() - start;
            if (changed && now.equals(last)) {
                return;
            }
            changed |= !now.equals(last);
            last = now;
        }
    }

    private Map<Path, Object> states() {
        return statesOf(Stream.concat(sources.stream(), definitionFiles()));
    }

    private Stream<Path> definitionFiles() {
        return namesIn(folder).stream()
                .flatMap(name -> DEFINITION.matcher(name).matches()
                        ? Stream.of(folder.resolve(name))
                        : IN_A_DATAFLOW.stream()
                                .map(folder.resolve(name)::resolve)
                                .filter(Files::exists));
    }

    private static Set<String> namesIn(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? Set.of() : Set.of(names);
    }

    private static Map<Path, Object> statesOf(Stream<Path> paths) {
        Map<Path, Object> states = new HashMap<>();
        paths.forEach(path -> states.put(
                path,
                Files.isDirectory(path)
                        ? namesIn(path).stream()
                                .collect(Collectors.toMap(name -> name, name -> stateOf(path.resolve(name))))
                        : stateOf(path)));
        return states;
    }

    private static String stateOf(Path file) {
        try {
            BasicFileAttributes seen = Files.readAttributes(file, BasicFileAttributes.class);
            return seen.isDirectory() ? "folder" : seen.size() + " " + seen.lastModifiedTime() + " " + seen.fileKey();
        } catch (IOException absent) {
            return "absent";
        }
    }
}
