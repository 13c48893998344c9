package io.millrace.partitions.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.partitions.log.LeaseFile;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.Checksum;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.storage.LocalStorage;
import io.millrace.partitions.storage.Storage;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.settings.Grain;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceStoreTest {
    private static final Duration GRACE = Duration.ofHours(1);

    @TempDir
    Path root;

    private WorkspaceStore store() {
        return later(Duration.ZERO);
    }

    private WorkspaceStore later(Duration by) {
        return new WorkspaceStore(new LocalStorage(root), Clock.offset(Clock.systemUTC(), by), Map.of());
    }

    @Test
    void aLargeDraftMayBeWrittenAgainWhileItIsSentToTheDisk() throws IOException {
        WorkspaceStore store = later(Duration.ZERO);
        byte[] rows = new byte[5 << 20];
        try (Transaction transaction = store.begin("run", store.current())) {
            Transaction.Draft draft = transaction.draft("Orders");
            for (byte attempt = 0; attempt < 10; attempt++) {
                Files.deleteIfExists(draft.path());
                rows[0] = attempt;
                Files.write(draft.path(), rows);
            }
            assertThat(transaction.commit(draft).checksum()).isEqualTo(Checksum.of(rows, rows.length));
        }
    }

    private static EntityName key(String entity) {
        return new EntityName("Flow", entity);
    }

    private static StoredEntity write(Transaction transaction, String entity, String... reads) throws IOException {
        Transaction.Draft draft = transaction.draft(entity);
        Files.writeString(draft.path(), "rows");
        DataFile file = transaction.commit(draft);
        return new StoredEntity(
                key(entity),
                "id",
                "run",
                Stream.of(reads).map(WorkspaceStoreTest::key).toList(),
                List.of(),
                List.of(Partition.whole(1, List.of(file))),
                new Fingerprint("", "", "", List.of(), false, false, null),
                null);
    }

    private StoredEntity publish(String run, String entity, String... reads) throws IOException {
        try (Transaction transaction = store().begin(run, store().current())) {
            StoredEntity written = write(transaction, entity, reads);
            transaction.publish(List.of(written), List.of());
            return written;
        }
    }

    private List<String> dataFiles() {
        return store().storage().list("data").stream().map(Storage.Entry::key).toList();
    }

    @Test
    void workThatIsNotPublishedLeavesNothing() throws IOException {
        try (Transaction transaction = store().begin("a", store().current())) {
            write(transaction, "Orders");
            assertThat(store().current().entities()).isEmpty();
        }
        assertThat(store().storage().list("")).isEmpty();
    }

    @Test
    void aPublishRebasesOverAnUnrelatedOne() throws IOException {
        try (Transaction slow = store().begin("slow", store().current())) {
            publish("quick", "Customers");
            assertThat(slow.publish(List.of(write(slow, "Orders")), List.of()).version())
                    .isEqualTo(2);
        }
        assertThat(store().current().entities()).containsOnlyKeys(key("Customers"), key("Orders"));
    }

    @ParameterizedTest
    @CsvSource({"Sales,Other", "Orders,Other", "Report,Sales"})
    void aPublishIsRefusedIfItsOutputInputOrDependentChanged(String rival, String rivalReads) throws IOException {
        publish("first", "Orders");
        try (Transaction slow = store().begin("slow", store().current())) {
            StoredEntity sales = write(slow, "Sales", "Orders");
            publish("quick", rival, rivalReads);
            assertThatThrownBy(() -> slow.publish(List.of(sales), List.of()))
                    .hasMessageContaining("Another run published Flow/" + rival);
        }
        assertThat(store().current().run()).isEqualTo("quick");
        assertThat(dataFiles()).noneMatch(file -> file.contains("slow"));
    }

    @Test
    void cleanUpSparesReadersThenKeptVersions() throws IOException {
        StoredEntity untouched = publish("0", "Customers");
        publish("1", "Orders");
        StoredEntity previous = publish("2", "Orders");
        StoredEntity newest = publish("3", "Orders");
        assertThat(store().cleanUp(2, GRACE)).isZero();
        assertThat(later(Duration.ofHours(2)).cleanUp(2, GRACE)).isEqualTo(1);
        assertThat(dataFiles())
                .containsExactly(
                        untouched.files().get(0),
                        previous.files().get(0),
                        newest.files().get(0));
        assertThat(store().versions()).extracting(Manifest::run).containsExactly("3", "2");
    }

    @Test
    void cleanUpSparesALiveWriterAndALapsedOneCannotPublish() throws IOException {
        try (Transaction transaction = store().begin("a", store().current())) {
            StoredEntity orders = write(transaction, "Orders");
            assertThat(later(Duration.ofMinutes(1)).cleanUp(1, Duration.ZERO)).isZero();
            assertThat(later(Duration.ofMinutes(10)).cleanUp(1, Duration.ZERO)).isEqualTo(1);
            assertThatThrownBy(() -> transaction.publish(List.of(orders), List.of()))
                    .hasMessageContaining("lost its lease");
        }
    }

    @Test
    void anOpenStoreReadsOnlyTheVersionOfTheRunThatIsAskedFor() throws IOException {
        for (int run = 0; run < 10; run++) {
            publish("run" + run, "Orders");
        }
        AtomicInteger reads = new AtomicInteger();
        WorkspaceStore open =
                new WorkspaceStore(before("read", "manifests", reads::incrementAndGet), Clock.systemUTC(), Map.of());

        assertThat(open.publishedBy("run9")).map(Manifest::version).contains(10L);
        assertThat(reads.getAndSet(0)).isOne();
        assertThat(open.publishedBy("failed")).isEmpty();
        assertThat(reads.getAndSet(0)).isEqualTo(9);
        assertThat(open.publishedBy("failed")).isEmpty();
        assertThat(open.publishedBy("run2")).map(Manifest::version).contains(3L);
        assertThat(reads).hasValue(1);
    }

    @Test
    void anOpenStoreFindsARunThatTookTheNumberOfADeletedVersion() throws IOException {
        publish("first", "Orders");
        publish("damaged", "Orders");
        WorkspaceStore open = store();
        assertThat(open.publishedBy("the next run")).isEmpty();

        open.log().delete(2);
        publish("the next run", "Orders");

        assertThat(open.publishedBy("the next run")).map(Manifest::version).contains(2L);
        assertThat(open.publishedBy("damaged")).isEmpty();
    }

    /** The storage, with something done before each call of a method on a key in a folder. */
    private Storage before(String call, String folder, Runnable action) {
        LocalStorage real = new LocalStorage(root);
        return (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals(call) && arguments[0].toString().startsWith(folder)) {
                        action.run();
                    }
                    return method.invoke(real, arguments);
                });
    }

    @Test
    void writersThatAlwaysOverlapDoNotHoldUpCleanUp() throws IOException {
        StoredEntity superseded = publish("0", "Orders");
        StoredEntity read = publish("1", "Orders");
        try (Transaction working = store().begin("working", store().current())) {
            StoredEntity own = write(working, "Sales");
            publish("2", "Orders");
            publish("3", "Orders");
            assertThat(later(Duration.ofMinutes(1)).cleanUp(1, Duration.ZERO)).isOne();
            assertThat(dataFiles())
                    .doesNotContainAnyElementsOf(superseded.files())
                    .contains(read.files().get(0), own.files().get(0));
            assertThat(working.publish(List.of(own), List.of()).version()).isEqualTo(5);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cleanUpSparesTheFilesOfARollbackThatBeginsUnderIt(boolean publishesAtOnce) throws IOException {
        StoredEntity old = publish("1", "Orders");
        Manifest target = store().current();
        publish("2", "Orders");
        List<Transaction> begun = new ArrayList<>();
        Runnable finish = () -> {
            try (Transaction rollback = begun.get(0)) {
                rollback.publish(List.of(old), List.of());
            }
        };
        Storage racing = before("delete", "manifests", () -> {
            begun.add(store().beginRestoring("back", store().current(), target));
            if (publishesAtOnce) {
                finish.run();
            }
        });
        new WorkspaceStore(racing, Clock.offset(Clock.systemUTC(), Duration.ofMinutes(1)), Map.of())
                .cleanUp(1, Duration.ZERO);
        if (!publishesAtOnce) {
            later(Duration.ofMinutes(1)).cleanUp(1, Duration.ZERO);
            finish.run();
        }
        assertThat(dataFiles()).containsAll(old.files());
        assertThatThrownBy(() -> store().beginRestoring("late", store().current(), target))
                .hasMessageContaining("passed the retention");
    }

    @Test
    void aRenewalThatWasPausedCannotUndoAFence() {
        Storage paused = before("replace", "leases/late.", () -> store().fence("late"));
        try (LeaseFile lease = new LeaseFile(paused, "late", 0)) {
            lease.renew();
            assertThat(store().current().run()).isEqualTo("late-fence");
            assertThat(lease.isHeld()).isFalse();
        }
    }

    @Test
    void dataFollowsADataflowThatIsRenamed() throws IOException {
        publish("1", "Orders");
        WorkspaceStore renamed = new WorkspaceStore(new LocalStorage(root), Clock.systemUTC(), Map.of("id", "New"));
        assertThat(renamed.current().entities()).containsOnlyKeys(new EntityName("New", "Orders"));
    }

    @Test
    void readsFormatOneAsItWasReleased() {
        String released = """
                {"format":1,"version":7,"run":"r","publishedAt":"2024-06-30T06:00:00Z",\
                "changed":[{"dataflow":"Flow","entity":"Orders"}],\
                "entities":[{"dataflow":"Flow","entity":"Orders","run":"r","dataflowId":"id",\
                "reads":[{"dataflow":"Flow","entity":"Raw"}],"columns":[{"name":"At","type":"DATETIME"}],\
                "partitions":[{"name":"IncrementalRefreshPolicyPartition-2024Q2","start":"2024-04-01",\
                "end":"2024-07-01","rows":3,"files":["data/a.parquet"],"bookmark":"12","inputs":"i"}],\
                "fingerprint":{"definition":"d","millrace":"0.1.0","inputs":"n","observations":["live"]},\
                "policy":{"column":"At","storeCount":1,"storeGrain":"YEAR","refreshCount":1,\
                "refreshGrain":"QUARTER","completeOnly":false,"loadedOn":"2024-06-30"}}]}""";
        store().storage().create("manifests/000000000007.json", released.getBytes(UTF_8));
        Manifest read = store().current();
        assertThat(read.entity(key("Orders")).orElseThrow().partitions())
                .containsExactly(new Partition(
                        Range.around(Grain.QUARTER, LocalDate.of(2024, 5, 1)),
                        3,
                        List.of(new DataFile("data/a.parquet", null)),
                        "12",
                        "i",
                        null,
                        false));
        assertThat(ManifestJson.read(ManifestJson.write(read), "")).isEqualTo(read);
    }

    @Test
    void futureAndUndatedPartitionsAreReadAsTheyWereWritten() throws IOException {
        StoredEntity whole = publish("1", "Orders");
        List<Partition> partitions = Stream.of(Range.from(LocalDate.of(2024, 7, 1)), Range.UNDATED)
                .map(range -> new Partition(range, 1, whole.dataFiles(), "b", "i", "s", true))
                .toList();
        StoredEntity entity =
                new StoredEntity(whole.key(), null, "1", List.of(), List.of(), partitions, whole.fingerprint(), null);
        Manifest manifest = new Manifest(1, "1", Instant.EPOCH, List.of(), Map.of(entity.key(), entity));
        assertThat(ManifestJson.read(ManifestJson.write(manifest), "")).isEqualTo(manifest);
    }

    @Test
    void anyChangedByteOfAManifestIsNoticed() throws IOException {
        publish("1", "Orders");
        byte[] written = ManifestJson.write(store().current());
        for (int at = 0; at < written.length; at++) {
            byte[] changed = written.clone();
            changed[at] ^= 3;
            assertThatThrownBy(() -> ManifestJson.read(changed, "it")).hasMessageStartingWith("it is damaged.");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"format\":3}|Upgrade Millrace", "{\"form|is damaged", "''|is damaged"})
    void aManifestThatCannotBeReadIsNeverTakenForNoData(String content, String message) {
        store().storage().create("manifests/000000000001.json", content.getBytes(UTF_8));
        assertThatThrownBy(() -> store().current())
                .hasMessageContaining("000000000001.json")
                .hasMessageContaining(message);
    }

    @Test
    void aFencedRunPublishesNothingEvenIfItWasAboutTo() throws IOException {
        publish("first", "Orders");
        List<Optional<Manifest>> seenByFence = new ArrayList<>();
        // The writer has checked its lease, and is paused just before it creates its manifest.
        Storage paused = before("create", "manifests", () -> seenByFence.add(store().fence("late")));
        try (Transaction late =
                new WorkspaceStore(paused, Clock.systemUTC(), Map.of()).begin("late", store().current())) {
            StoredEntity written = write(late, "Orders");
            assertThatThrownBy(() -> late.publish(List.of(written), List.of())).hasMessageContaining("lost its lease");
        }
        assertThat(seenByFence).containsExactly(Optional.empty());
        assertThat(store().publishedBy("late")).isEmpty();
        assertThat(store().fence("first")).isPresent();
    }
}
