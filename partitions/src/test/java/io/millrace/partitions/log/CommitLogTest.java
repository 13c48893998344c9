package io.millrace.partitions.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.storage.LocalStorage;
import io.millrace.partitions.storage.Storage;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitLogTest {
    private static final byte[] OURS = {1};

    @TempDir
    Path root;

    private CommitLog log(boolean trimmed, Storage storage) {
        return trimmed
                ? CommitLog.trimmed(storage, Clock.systemUTC(), "log")
                : CommitLog.manifests(storage, Clock.systemUTC());
    }

    /** Storage in which some methods fail, before or after they have done their work. */
    private Storage failing(boolean afterWork, String... methods) {
        Storage real = new LocalStorage(root);
        return (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    boolean fails = List.of(methods).contains(method.getName());
                    Object result = fails && !afterWork ? null : method.invoke(real, arguments);
                    if (fails) {
                        throw new Fault(Fault.Reason.STORAGE, "No answer.");
                    }
                    return result;
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneWriterWinsANumberAndKnowsItsOwnEntry(boolean trimmed) {
        CommitLog log = log(trimmed, new LocalStorage(root));
        assertThat(log.append(1, OURS)).isTrue();
        assertThat(log.append(1, new byte[] {2})).isFalse();
        assertThat(log.append(1, OURS)).isTrue();
        assertThat(root.resolve(trimmed ? "log/entries/0000000000000001" : "manifests/000000000001.json"))
                .hasBinaryContent(OURS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEntryWhoseAnswerWasLostCounts(boolean trimmed) {
        assertThat(log(trimmed, failing(true, "create")).append(1, OURS)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedWriteDiffersFromAnUnknownOutcome(boolean trimmed) {
        assertThatExceptionOfType(Fault.class)
                .isThrownBy(() -> log(trimmed, failing(false, "create")).append(1, OURS))
                .matches(fault -> !CommitLog.isOutcomeUnknown(fault));
        assertThatExceptionOfType(Fault.class)
                .isThrownBy(() -> log(trimmed, failing(true, "create", "read")).append(1, OURS))
                .matches(CommitLog::isOutcomeUnknown);
    }
}
