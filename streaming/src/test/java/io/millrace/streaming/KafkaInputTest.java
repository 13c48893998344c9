package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.partitions.live.LiveCommit;
import io.millrace.streaming.run.LiveStream;
import io.millrace.streaming.run.Preview;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class KafkaInputTest {
    private static KafkaBroker broker;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker(@TempDir Path brokerFolder) throws Exception {
        broker = new KafkaBroker(brokerFolder);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    private Bench reading(String topic, String more) {
        return new Bench(
                folder, Bench.copying("type: kafka, servers: '" + broker.servers() + "', topic: " + topic + more));
    }

    private static void send(String topic, int partition, int from, int to) {
        try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            IntStream.range(from, to)
                    .forEach(n -> producer.send(new ProducerRecord<>(topic, partition, null, "{\"n\":" + n + "}")));
        }
    }

    private static String problemOf(LiveStream stream) {
        return stream.status().inputs().get(0).problem();
    }

    @Test
    void eventHubsIsReachedWithTlsAndItsConnectionString() throws Exception {
        broker.createTopic("hub", 2);
        send("hub", 0, 0, 3);
        send("hub", 1, 3, 5);
        try (Bench bench = new Bench(
                folder,
                Bench.copying("type: eventHub, connectionString: ${HUB}, certificate: " + broker.certificate()))) {
            bench.variables.put("HUB", broker.connectionString().replace("bWFk", "xxxx"));
            LiveStream stream = bench.started();
            bench.await(() -> !problemOf(stream).isEmpty());
            assertThat(problemOf(stream)).contains("Authentication failed").doesNotContain("xxxx");
            bench.variables.put("HUB", broker.connectionString());
            assertThat(bench.awaitRows(5)).containsExactlyInAnyOrderElementsOf(Bench.range(0, 5));
        }
    }

    @Test
    void aBrokerWhoseCertificateIsNotTrustedIsRefused() throws Exception {
        broker.createTopic("secure", 1);
        send("secure", 0, 0, 1);
        String input = "type: kafka, topic: secure, tls: true, user: ana, password: 'a\\b\"c', servers: '"
                + broker.secureServers() + "'";
        try (Bench bench = new Bench(folder, Bench.copying(input))) {
            LiveStream stream = bench.started();
            bench.await(() -> problemOf(stream).contains("SSL handshake failed"));
            stream.stop();
            bench.yaml = Bench.copying(input + ", certificate: " + broker.certificate());
            stream.start(false);
            assertThat(bench.awaitRows(1)).containsExactly("0");
        }
    }

    @Test
    void startingAtTheEndHoldsAcrossRestartsAndNewPartitions() throws Exception {
        broker.createTopic("grows", 1);
        send("grows", 0, -5, 0);
        try (Bench bench = reading("grows", ", start: latest");
                Admin admin = broker.admin()) {
            LiveStream stream = bench.started();
            bench.await(() -> stream.store().newest().inputs().values().stream()
                    .anyMatch(input -> !input.partitions().isEmpty()));
            stream.stop();
            admin.createPartitions(Map.of("grows", NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            send("grows", 0, 0, 2);
            send("grows", 1, 2, 4);
            stream.start(false);
            assertThat(bench.awaitRows(4)).containsExactlyInAnyOrderElementsOf(Bench.range(0, 4));
            assertThat(Preview.of(stream.plan(), "in", Map.of(), 100, stream.store(), bench)
                            .rows())
                    .hasSize(9);
        }
    }

    @Test
    void messagesThatTheBrokerDiscardedAreReported() throws Exception {
        broker.createTopic("short", 1);
        send("short", 0, 0, 2);
        try (Bench bench = reading("short", "");
                Admin admin = broker.admin()) {
            LiveStream stream = bench.started();
            bench.awaitRows(2);
            stream.stop();
            send("short", 0, 2, 6);
            admin.deleteRecords(Map.of(new TopicPartition("short", 0), RecordsToDelete.beforeOffset(5)))
                    .all()
                    .get();
            stream.start(false);
            assertThat(bench.awaitRows(3)).containsExactly("0", "1", "5");
            assertThat(bench.errors()).singleElement().asString().contains("no longer has offset 2");
        }
    }

    @Test
    void aLogThatWasCutBackIsNotReadAgain() throws Exception {
        broker.createTopic("cut", 1);
        send("cut", 0, 0, 3);
        try (Bench bench = reading("cut", "")) {
            LiveStream stream = bench.started();
            bench.awaitRows(3);
            stream.stop();
            // The position is now past the end, as it is after the broker has lost its newest messages.
            stream.store()
                    .update(commit -> commit.withProgress(
                            Map.of(stream.plan().inputs().get("in").identity(), LiveCommit.InputState.at("9")),
                            commit.state()));
            send("cut", 0, 3, 5);
            stream.start(false);
            assertThat(bench.awaitRows(5)).isEqualTo(Bench.range(0, 5));
            assertThat(bench.errors()).singleElement().asString().contains("offset 9", "goes on at 3");
        }
    }

    @Test
    void abortedTransactionsAndTombstonesAreNoEvents() throws Exception {
        broker.createTopic("mixed", 1);
        try (Bench bench = reading("mixed", "");
                KafkaProducer<String, String> producer = broker.producer(Map.of("transactional.id", "t"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("mixed", "{\"n\":-1}")).get();
            producer.abortTransaction();
            producer.beginTransaction();
            Stream.of(null, "corrupt", "{\"n\":1}").forEach(body -> producer.send(new ProducerRecord<>("mixed", body)));
            producer.commitTransaction();
            LiveStream stream = bench.started();
            assertThat(bench.awaitRows(1)).containsExactly("1");
            assertThat(bench.errors()).hasSize(1);
            bench.await(() -> stream.status().inputs().get(0).backlog() == 0);
        }
    }

    @Test
    void aHostThatIsNotGrantedAndATopicThatIsMissingAreNamed() {
        try (Bench bench = reading("absent", "")) {
            bench.refusedHosts.add(broker.servers());
            assertThatThrownBy(bench::started).hasMessageContaining("is not granted");
            bench.refusedHosts.clear();
            LiveStream stream = bench.started();
            bench.await(() -> problemOf(stream).contains("There is no topic 'absent'"));
        }
    }
}
