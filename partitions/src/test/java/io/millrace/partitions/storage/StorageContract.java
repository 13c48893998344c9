package io.millrace.partitions.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.table.Fingerprint;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.StorageAudit;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.Transaction;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.model.EntityName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every storage does. Subclasses say which one is under test. */
public abstract class StorageContract {
    @TempDir
    protected Path folder;

    protected Storage storage;

    /** This test's storage as another process would open it, sharing nothing that it need not. */
    protected abstract Storage open();

    @BeforeEach
    void openStorage() {
        storage = open();
    }

    protected static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static <T> List<T> atOnce(int count, IntFunction<Callable<T>> work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        CyclicBarrier start = new CyclicBarrier(count);
        try {
            List<Future<T>> running = IntStream.range(0, count)
                    .mapToObj(work)
                    .map(each -> threads.submit(() -> {
                        start.await();
                        return each.call();
                    }))
                    .toList();
            List<T> results = new ArrayList<>();
            for (Future<T> each : running) {
                results.add(each.get());
            }
            return results;
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aNewStorageIsEmpty() {
        storage.delete("data/none");
        assertThat(storage.read("manifests/1")).isEmpty();
        assertThat(storage.list("manifests")).isEmpty();
    }

    @Test
    void createKeepsTheFirstContentAndReplaceTheLast() {
        assertThat(storage.create("a/b", bytes("first"))).isTrue();
        assertThat(storage.create("a/b", bytes("second"))).isFalse();
        assertThat(open().read("a/b")).contains(bytes("first"));
        storage.replace("a/b", new byte[0]);
        assertThat(open().read("a/b")).contains(new byte[0]);
    }

    @Test
    void ofWritersThatRaceExactlyOneWins() throws Exception {
        List<Boolean> won = atOnce(8, writer -> {
            Storage own = open();
            return () -> own.create("manifests/1", bytes("writer " + writer));
        });
        assertThat(won).containsOnlyOnce(true);
        assertThat(storage.read("manifests/1")).contains(bytes("writer " + won.indexOf(true)));
    }

    @Test
    void aListingIsOrderedDatedAndKeepsToItsFolder() {
        Stream.of("data/b", "data/a/deep", "data/z %20#?", "database/c")
                .forEach(key -> storage.replace(key, bytes(key)));
        assertThat(open().list("data"))
                .allSatisfy(entry -> assertThat(Duration.between(entry.modified(), Instant.now())
                                .abs())
                        .isLessThan(Duration.ofHours(1)))
                .allSatisfy(entry -> assertThat(storage.read(entry.key())).contains(bytes(entry.key())))
                .extracting(Storage.Entry::key)
                .containsExactly("data/a/deep", "data/b", "data/z %20#?");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000, 17 << 20})
    void aCommittedFileReachesOthersWholeUntilItIsDeleted(int size) throws IOException {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        Path staged = Files.write(storage.stage("data/f.parquet"), content);
        storage.commit("data/f.parquet");
        Storage other = open();
        Path copy = other.file("data/f.parquet");
        assertThat(copy).startsWith(other.localFolder());
        assertThat(Files.mismatch(copy, Files.write(folder.resolve("expected"), content)))
                .isEqualTo(-1);
        storage.delete("data/f.parquet");
        assertThat(staged).doesNotExist();
        assertThat(other.list("data")).isEmpty();
    }

    @Test
    void aChangedFileIsRefusedAndReportedToTheNextAudit() throws IOException {
        DataFile file;
        try (Transaction transaction = store(Duration.ZERO).begin("run", Manifest.EMPTY)) {
            Transaction.Draft draft = transaction.draft("Orders");
            Files.writeString(draft.path(), "rows");
            file = transaction.commit(draft);
            transaction.publish(List.of(entityOf(file)), List.of());
        }
        assertThat(store(Duration.ZERO).file("Orders", file)).hasContent("rows");
        storage.replace(file.key(), bytes("rowz"));
        WorkspaceStore other = store(Duration.ZERO);
        other.storage().dropCopy(file.key());
        assertThatThrownBy(() -> other.file("Orders", file)).hasMessageContainingAll("Orders", "checksum");
        assertThat(new StorageAudit(other).damage(entityOf(file))).containsOnlyKeys(file.key());
        storage.replace(file.key(), bytes("rows"));
        assertThat(other.file("Orders", file)).as("a damaged copy is replaced").hasContent("rows");
        assertThat(new StorageAudit(other).damage(entityOf(file))).isEmpty();
        storage.replace(file.key(), bytes("row"));
        assertThat(new StorageAudit(other).damage(entityOf(file)).get(file.key()))
                .endsWith("3 bytes instead of 4");
    }

    private static StoredEntity entityOf(DataFile file) {
        return new StoredEntity(
                new EntityName("Flow", "Orders"),
                null,
                "run",
                List.of(),
                List.of(),
                List.of(Partition.whole(1, List.of(file))),
                new Fingerprint("", "", "", List.of(), false, false, null),
                null);
    }

    @Test
    void aKeyCannotLeaveTheWorkspace() {
        assertThatThrownBy(() -> storage.replace("../other/x", bytes("x")))
                .isInstanceOf(Fault.class)
                .hasMessageContaining("leads outside");
    }

    @Test
    void writersThatPublishAtOnceEachGetAVersionOfTheirOwn() throws Exception {
        List<Long> versions = atOnce(4, writer -> {
            WorkspaceStore own = store(Duration.ZERO);
            return () -> {
                try (Transaction transaction = own.begin("run" + writer, Manifest.EMPTY)) {
                    return transaction.publish(List.of(), List.of()).version();
                }
            };
        });
        assertThat(versions).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
        assertThat(store(Duration.ZERO).current().run()).isEqualTo("run" + versions.indexOf(4L));
    }

    @Test
    void aLeaseSparesAWritersFilesAndOnceItLapsesTheWriterCannotPublish() throws IOException {
        try (Transaction transaction = store(Duration.ZERO).begin("run", Manifest.EMPTY)) {
            Transaction.Draft draft = transaction.draft("Orders");
            Files.writeString(draft.path(), "rows");
            transaction.commit(draft);
            assertThat(store(Duration.ofMinutes(1)).cleanUp(1, Duration.ZERO)).isZero();
            assertThat(store(Duration.ofHours(1)).cleanUp(1, Duration.ZERO)).isOne();
            assertThatThrownBy(() -> transaction.publish(List.of(), List.of())).hasMessageContaining("lost its lease");
        }
        assertThat(store(Duration.ZERO).versions()).isEmpty();
    }

    private WorkspaceStore store(Duration later) {
        return new WorkspaceStore(open(), Clock.offset(Clock.systemUTC(), later), Map.of());
    }
}
