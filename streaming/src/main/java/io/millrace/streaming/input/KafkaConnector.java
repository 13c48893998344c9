package io.millrace.streaming.input;

import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.value.Fault;
import io.millrace.streaming.process.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads every partition of a topic. Offsets are part of the stream's commits, so it joins no consumer group. */
final class KafkaConnector implements EventSource {
    private static final Pattern SERVER = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+]):(\\d{1,5})");
    private static final int HUB_PORT = 9093;
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
    private static final Duration WAIT = Duration.ofMillis(100);
    private static final long CONFIRM_NANOS = Duration.ofMillis(500).toNanos();
    private static final long DISCOVER_NANOS = Duration.ofSeconds(10).toNanos();

    private final InputSettings settings;
    private final String topic;
    private final Map<String, Object> config = new HashMap<>();

    private KafkaConnector(
            InputSettings settings, String servers, String topic, boolean tls, String user, String password) {
        this.settings = settings;
        this.topic = topic;
        for (String server : servers.split(",", -1)) {
            Matcher address = SERVER.matcher(server.strip());
            if (!address.matches()) {
                throw settings.wrong("Write 'servers' as host:port, with commas between several.");
            }
            settings.access().checkHost(address.group(1), Integer.parseInt(address.group(2)));
        }
        config.put("bootstrap.servers", servers);
        config.put("security.protocol", (user.isEmpty() ? "" : "SASL_") + (tls ? "SSL" : "PLAINTEXT"));
        config.put("auto.offset.reset", "none");
        config.put("isolation.level", "read_committed");
        config.put("allow.auto.create.topics", false);
        config.put("enable.metrics.push", false);
        config.put("default.api.timeout.ms", 10_000);
        config.put("max.poll.records", 5000);
        config.put("fetch.max.wait.ms", 100);
        config.put("receive.buffer.bytes", -1);
        // Event Hubs drops connections that are silent for four minutes.
        config.put("connections.max.idle.ms", 180_000);
        config.put("metadata.max.age.ms", 30_000);
        if (!user.isEmpty()) {
            String mechanism = settings.input().mechanism();
            String module = mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule";
            config.put("sasl.mechanism", mechanism);
            config.put(
                    "sasl.jaas.config",
                    "org.apache.kafka.common.security." + module + " required username=" + quoted(user) + " password="
                            + quoted(password) + ";");
        }
        if (!settings.get("certificate").isEmpty()) {
            config.put("ssl.truststore.type", "PEM");
            config.put(
                    "ssl.truststore.location",
                    settings.access().path(settings.get("certificate")).toString());
        }
    }

    static EventSource toBrokers(InputSettings settings) {
        return new KafkaConnector(
                settings,
                settings.get("servers"),
                settings.get("topic"),
                settings.input().usesTls(),
                settings.get("user"),
                settings.get("password"));
    }

    static EventSource toHub(InputSettings settings) {
        HubAddress hub = HubAddress.of(settings);
        return new KafkaConnector(
                settings,
                hub.host() + ":" + hub.portOr(hub.emulator() ? HUB_PORT - 1 : HUB_PORT),
                hub.hub(),
                !hub.emulator(),
                "$ConnectionString",
                hub.connectionString());
    }

    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    @Override
    public Reading open(Map<String, String> positions, Map<String, String> memory) {
        return new Consuming(positions, memory);
    }

    @Override
    public List<Message> sample(int count) {
        try (Consuming reading = new Consuming(Map.of(), Map.of())) {
            return reading.newest(count);
        }
    }

    private static Message message(ConsumerRecord<byte[], byte[]> record) {
        // Producers set this time themselves, and one with a wrong clock must not close every window.
        boolean plausible =
                record.timestamp() >= 0 && record.timestamp() < System.currentTimeMillis() + CLOCK_SKEW.toMillis();
        return new Message(
                record.value() == null ? new byte[0] : record.value(),
                (plausible ? record.timestamp() : System.currentTimeMillis()) * 1000);
    }

    private final class Consuming implements Reading {
        private final KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        private final Map<String, String> known;
        /** The latest timestamp of the messages read from each partition. */
        private final Map<String, Long> latestRead = new HashMap<>();

        private long confirmed;
        private long discovered;

        Consuming(Map<String, String> known, Map<String, String> memory) {
            memory.forEach((partition, time) -> latestRead.put(partition, Long.valueOf(time)));
            this.known = known;
        }

        private List<TopicPartition> partitions() {
            List<PartitionInfo> found = consumer.partitionsFor(topic);
            if (found.isEmpty()) {
                throw new Fault(
                        Fault.Reason.TRANSIENT,
                        "There is no topic '" + topic + "' on " + config.get("bootstrap.servers") + ".");
            }
            // A broker may redirect its clients to any host, so those hosts need grants too.
            found.stream()
                    .map(PartitionInfo::leader)
                    .filter(leader -> leader != null && !leader.isEmpty())
                    .distinct()
                    .forEach(leader -> settings.access().checkHost(leader.host(), leader.port()));
            return found.stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
        }

        /** Starts reading new partitions. One starts at its end only if the topic has never been read. */
        private boolean discover() {
            discovered = System.nanoTime();
            Set<TopicPartition> before = consumer.assignment();
            List<TopicPartition> all = partitions();
            List<TopicPartition> added = all.stream()
                    .filter(partition -> !before.contains(partition))
                    .toList();
            if (added.isEmpty()) {
                return false;
            }
            boolean atEnd = settings.input().startsAtLatest() && known.isEmpty() && before.isEmpty();
            Map<TopicPartition, Long> starts = atEnd ? consumer.endOffsets(added) : consumer.beginningOffsets(added);
            consumer.assign(all);
            starts.forEach((partition, start) ->
                    consumer.seek(partition, Long.parseLong(known.getOrDefault(name(partition), start.toString()))));
            return true;
        }

        @Override
        public List<Slice> poll(Set<String> held) {
            if ((consumer.assignment().isEmpty() || System.nanoTime() - discovered > DISCOVER_NANOS) && discover()) {
                return confirm();
            }
            Map<Boolean, List<TopicPartition>> byHold = consumer.assignment().stream()
                    .collect(Collectors.partitioningBy(partition -> held.contains(name(partition))));
            consumer.pause(byHold.get(true));
            consumer.resume(byHold.get(false));
            ConsumerRecords<byte[], byte[]> records;
            try {
                records = consumer.poll(WAIT);
            } catch (OffsetOutOfRangeException gone) {
                return gone.partitions().stream()
                        .map(partition -> resume(gone, partition))
                        .toList();
            }
            List<Slice> slices = new ArrayList<>();
            for (TopicPartition partition : records.partitions()) {
                List<Message> messages = records.records(partition).stream()
                        .map(KafkaConnector::message)
                        .toList();
                long latest = messages.stream()
                        .mapToLong(message -> message.arrival() / 1000)
                        .max()
                        .orElse(0);
                slices.add(new Slice(
                        name(partition),
                        messages,
                        Long.toString(consumer.position(partition)),
                        consumer.currentLag(partition).orElse(0),
                        Map.of(
                                name(partition),
                                latestRead
                                        .merge(name(partition), latest, Math::max)
                                        .toString()),
                        ""));
            }
            if (System.nanoTime() - confirmed > CONFIRM_NANOS) {
                slices.addAll(confirm());
            }
            return slices;
        }

        /** Asks where each partition ends, since silence might also mean that the brokers are down. */
        private List<Slice> confirm() {
            List<Slice> slices = new ArrayList<>();
            consumer.endOffsets(consumer.assignment()).forEach((partition, end) -> {
                long position = consumer.position(partition);
                slices.add(new Slice(name(partition), List.of(), Long.toString(position), Math.max(0, end - position)));
            });
            confirmed = System.nanoTime();
            return slices;
        }

        private Slice resume(OffsetOutOfRangeException gone, TopicPartition partition) {
            KafkaOffsets.Resumption next =
                    KafkaOffsets.after(gone, partition, latestRead.get(name(partition)), consumer);
            consumer.seek(partition, next.offset());
            return new Slice(
                    name(partition),
                    List.of(),
                    Long.toString(next.offset()),
                    1,
                    Map.of(),
                    "Partition " + name(partition) + " no longer has offset "
                            + gone.offsetOutOfRangePartitions().get(partition) + ", so reading goes on at "
                            + next.offset() + ". " + next.why());
        }

        List<Message> newest(int count) {
            List<TopicPartition> all = partitions();
            Map<TopicPartition, Long> ends = consumer.endOffsets(all);
            consumer.assign(all);
            consumer.beginningOffsets(all)
                    .forEach((partition, start) ->
                            consumer.seek(partition, Math.max(start, ends.getOrDefault(partition, 0L) - count)));
            List<Message> messages = new ArrayList<>();
            for (int polls = 0;
                    polls < 50
                            && all.stream()
                                    .anyMatch(partition ->
                                            consumer.position(partition) < ends.getOrDefault(partition, 0L));
                    polls++) {
                consumer.poll(WAIT).forEach(record -> messages.add(message(record)));
            }
            messages.sort(Comparator.comparingLong(Message::arrival));
            return messages.subList(Math.max(0, messages.size() - count), messages.size());
        }

        private String name(TopicPartition partition) {
            return Integer.toString(partition.partition());
        }

        @Override
        public void close() {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
