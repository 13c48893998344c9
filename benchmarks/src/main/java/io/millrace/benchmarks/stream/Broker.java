package io.millrace.benchmarks.stream;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A Kafka broker on loopback, in this process, with a producer of events. */
final class Broker implements AutoCloseable {
    private final String servers = "127.0.0.1:" + freePort();
    private final AtomicReference<Exception> unsent = new AtomicReference<>();
    private final KafkaRaftServer server;
    private final KafkaProducer<String, byte[]> producer;

    Broker(Path folder) throws Exception {
        String controller = "127.0.0.1:" + freePort();
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "process.roles", "broker,controller",
                "node.id", "1",
                "listeners", "PLAINTEXT://" + servers + ",CONTROLLER://" + controller,
                "controller.listener.names", "CONTROLLER",
                "controller.quorum.voters", "1@" + controller,
                "log.dirs", folder.toString(),
                "group.initial.rebalance.delay.ms", "0",
                "transaction.state.log.min.isr", "1"));
        for (String log : List.of("offsets.topic", "transaction.state.log")) {
            settings.putAll(Map.of(log + ".replication.factor", "1", log + ".num.partitions", "1"));
        }
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(folder.toString())
                .setDirectories(List.of(folder.toString()))
                .run();
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
        Map<String, Object> sending =
                new HashMap<>(Map.of("bootstrap.servers", servers, "batch.size", 1 << 18, "linger.ms", 10));
        // A new topic may refuse the first batch and take the next, after which the first is lost.
        sending.put("max.in.flight.requests.per.connection", 1);
        producer = new KafkaProducer<>(sending, new StringSerializer(), new ByteArraySerializer());
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    String servers() {
        return servers;
    }

    void createTopic(String name) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers))) {
            admin.createTopics(List.of(new NewTopic(name, TollEvents.PARTITIONS, (short) 1)))
                    .all()
                    .get();
        }
    }

    /** Keyed by booth, so that Kafka Streams need not repartition. */
    void send(String topic, TollEvents.Event event) {
        producer.send(
                new ProducerRecord<>(topic, event.partition(), "booth-" + event.booth(), event.json()),
                (stored, failure) -> {
                    if (failure != null) {
                        unsent.set(failure);
                    }
                });
    }

    /** Fails if the broker lacks an event, which would otherwise look like a loss by its reader. */
    void flush() {
        producer.flush();
        if (unsent.get() != null) {
            throw new IllegalStateException("Not every event reached the broker.", unsent.get());
        }
    }

    @Override
    public void close() {
        producer.close();
        server.shutdown();
        server.awaitShutdown();
    }
}
