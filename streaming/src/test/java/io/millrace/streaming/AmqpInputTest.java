package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveStore;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.run.LiveStream;
import io.millrace.streaming.run.Preview;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real SDK against a mock of the hub. */
class AmqpInputTest {
    @TempDir
    Path folder;

    @Test
    void eachEventIsReadOnceWithItsDevice() throws Exception {
        String yaml = """
                inputs:
                  in:
                    type: iotHub
                    connectionString: ${HUB}
                    fields: {n: int, PartitionId: text, EventEnqueuedUtcTime: datetime, IoTHub: {ConnectionDeviceId: text}}
                steps: {flat: {from: in, manageFields: {remove: IoTHub, add: {device: '[IoTHub][ConnectionDeviceId]'}}}}
                outputs: {Out: flat}""";
        try (MockHub hub = new MockHub();
                Bench bench = new Bench(folder, yaml)) {
            bench.variables.put("HUB", hub.connectionString());
            IntStream.range(0, 5000).forEach(n -> hub.enqueue(n % 2, "{\"n\":" + n + "}"));
            LiveStream stream = bench.started();
            bench.awaitRows(5000);
            stream.stop();
            hub.enqueue(0, "{\"n\":5000}");
            stream.start(false);
            assertThat(bench.awaitRows(5001).stream().sorted().toList())
                    .isEqualTo(IntStream.rangeClosed(0, 5000)
                            .mapToObj(n -> n + " " + n % 2 + " 7 device" + n % 2)
                            .sorted()
                            .toList());
            assertThat(Preview.of(stream.plan(), "in", Map.of(), 10, stream.store(), bench)
                            .rows())
                    .hasSize(10);
        }
    }

    @Test
    void anEventHubIsReadOverAmqpUnlessItsPositionsAreKafkas() throws Exception {
        try (MockHub hub = new MockHub();
                Bench bench = new Bench(folder, Bench.copying("type: eventHub, connectionString: ${HUB}"))) {
            bench.variables.put("HUB", hub.connectionString());
            hub.enqueue(0, "{\"n\":1}");
            bench.started();
            assertThat(bench.awaitRows(1)).containsExactly("1");

            LiveStore older = bench.store("Older");
            older.update(
                    commit -> commit.withProgress(Map.of("in: eventHub  false", LiveCommit.InputState.at("7")), null));
            InputSpec input = bench.node("one", older).plan().inputs().get("in");
            assertThat(input.usesAmqp()).isFalse();
            assertThat(older.newest().hasPositions(input.identity())).isTrue();
        }
    }

    @Test
    void aWrongConnectionStringIsExplainedWithoutBeingQuoted() {
        try (Bench bench = new Bench(
                folder, Bench.copying("type: iotHub, connectionString: 'HostName=127.0.0.1;SharedAccessKey=secret'"))) {
            assertThatThrownBy(bench::started)
                    .hasMessageContaining("Built-in endpoints")
                    .hasMessageNotContaining("secret");
        }
    }
}
