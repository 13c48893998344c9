package io.millrace.streaming;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.process.Intake;
import io.millrace.streaming.process.Journal;
import io.millrace.streaming.process.Message;
import io.millrace.streaming.process.Pipeline;
import io.millrace.streaming.process.Processor;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a definition without threads. Times are given in seconds since 1970. */
final class Driver implements Pipeline.Listener {
    final List<String> errors = new ArrayList<>();
    private final Map<String, List<Value[]>> rows = new HashMap<>();
    private StreamPlan plan;
    private Processor processor;
    private byte[] snapshot;
    private final List<byte[]> journals = new ArrayList<>();
    private Map<String, LiveCommit.InputState> inputs = Map.of();

    Driver(String yaml) {
        this.plan = plan(yaml).complete("Test");
        this.processor = new Processor(plan, plan.outputs(), this);
    }

    static StreamPlan plan(String yaml) {
        return new StreamPlan(yaml, Culture.of("en-US"), Clock.systemUTC(), input -> Optional.empty());
    }

    /** One step over an input "in" of time, key and value. */
    static Driver of(String timing, String step) {
        return new Driver("inputs: {in: {type: http, fields: {at: datetime, k: text, v: float}, timestamp: at, "
                + timing + "}}\nsteps: {step: {from: in, " + step + "}}\noutputs: {Out: step}");
    }

    static String event(double second, String key, Number value) {
        return "{\"at\":" + Math.round(second * 1000) + ",\"k\":" + (key == null ? null : '"' + key + '"') + ",\"v\":"
                + value + "}";
    }

    Driver send(String input, String json) {
        return send(input, "0", json, Message.NO_ARRIVAL);
    }

    Driver send(String input, String partition, String json, long arrival) {
        Message message = new Message(
                json.getBytes(StandardCharsets.UTF_8),
                arrival == Message.NO_ARRIVAL ? arrival : arrival * Micros.SECOND);
        long now = Math.max(0, message.arrival());
        processor.process(
                input,
                List.of(new Intake(plan.inputs().get(input)).decode(partition, List.of(message), "", Map.of(), 1, now)),
                now);
        return this;
    }

    /** Says that some partitions have nothing to read. */
    Driver silence(String input, long second, String... partitions) {
        Intake intake = new Intake(plan.inputs().get(input));
        processor.process(
                input,
                Stream.of(partitions)
                        .map(name -> intake.decode(name, List.of(), "", Map.of(), 0, 0))
                        .toList(),
                second * Micros.SECOND);
        return this;
    }

    Driver at(int... seconds) {
        IntStream.of(seconds).forEach(second -> send("in", event(second, "a", 1)));
        return this;
    }

    Driver finish() {
        plan.inputs().values().stream()
                .filter(input -> !input.isTable())
                .forEach(input -> processor.finish(input.name()));
        return this;
    }

    Processor processor() {
        return processor;
    }

    Journal.Saved save() {
        Journal.Saved saved = processor.journal().save();
        if (saved.whole()) {
            snapshot = saved.bytes();
            journals.clear();
        } else {
            journals.add(saved.bytes());
        }
        inputs = plan.inputs().values().stream()
                .filter(input -> !input.isTable())
                .collect(Collectors.toMap(InputSpec::identity, input -> processor.save(input.name(), 0, "")));
        return saved;
    }

    /** Saves, and goes on from what was saved. */
    void restart(String yaml) {
        save();
        plan = yaml == null ? plan : plan(yaml).complete("Test");
        processor = new Processor(plan, plan.outputs(), this);
        processor.journal().restore(snapshot, List.copyOf(journals));
        processor.restore(inputs);
    }

    /** The rows of the output "Out", with spaces between their cells, and times in seconds. */
    List<String> lines(String... columns) {
        List<String> names = Field.names(plan.outputs().get("Out").fields());
        return rows.get("Out").stream()
                .map(row -> Stream.of(columns)
                        .map(column -> text(row[names.indexOf(column)]))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    /** Every cell of an output. */
    List<String> all(String output) {
        return rows.get(output).stream()
                .map(row -> Stream.of(row).map(Driver::text).collect(Collectors.joining(" ")))
                .toList();
    }

    static String text(Value value) {
        if (value instanceof DateTimeValue) {
            return BigDecimal.valueOf(Micros.of(value), 6).stripTrailingZeros().toPlainString();
        }
        return value instanceof TextValue
                ? value.asText()
                : value instanceof NumberValue number && number.exact() == null
                        ? number(value.asDouble())
                        : JsonWriter.toJson(value);
    }

    /** Twelve digits, which two ways of working out a statistic agree on. */
    static String number(Double value) {
        return value == null || !Double.isFinite(value)
                ? String.valueOf(value)
                : new BigDecimal(value, new java.math.MathContext(12))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    @Override
    public Consumer<Value[]> output(String name) {
        return rows.computeIfAbsent(name, key -> new ArrayList<>())::add;
    }

    @Override
    public void error(String step, String message, String data) {
        errors.add(step + ": " + message + " " + data);
    }
}
