package io.millrace.streaming.push;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.Refusal;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.ChunkWriter;
import io.millrace.partitions.live.Compaction;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.live.Micros;
import io.millrace.partitions.log.GroupCommit;
import io.millrace.partitions.storage.Digest;
import io.millrace.streaming.event.EventDecoder;
import io.millrace.streaming.event.Field;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The rows of one push dataset. A request is stored whole or not at all, and any node may take one. */
public final class PushDataset {
    private static final long HOUR = 3600 * Micros.SECOND;
    private static final int DEPARTED_KEPT = 100;
    private static final String KEY = "key";
    private static final JsonMapper EXACT = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final LiveStore store;
    private final Supplier<DatasetSpec> definition;
    private final Map<String, GroupCommit<Rows>> writers = new ConcurrentHashMap<>();
    private final RateCap requests = new RateCap(60 * Micros.SECOND);
    private final RateCap rowsPerHour = new RateCap(HOUR);

    private record Rows(List<Field> fields, List<Value[]> values) {}

    /** @param definition gives it as it is now */
    public PushDataset(LiveStore store, Supplier<DatasetSpec> definition) {
        this.store = store;
        this.definition = definition;
    }

    public LiveStore store() {
        return store;
    }

    public DatasetSpec spec() {
        return definition.get();
    }

    /** Returns once the rows can be queried. The body is {@code {"rows": [...]}}, a bare array, or one row. */
    public void add(String tableName, byte[] body) {
        DatasetSpec spec = spec();
        String table = spec.tableNamed(tableName);
        Rows rows = new Rows(spec.fieldsOf(table), decode(spec, spec.fieldsOf(table), body));
        admit(spec.limits(), rows.values().size());
        if (!rows.values().isEmpty()) {
            writers.computeIfAbsent(table, name -> new GroupCommit<>(group -> store(name, group)))
                    .submit(rows);
        }
    }

    private static List<Value[]> decode(DatasetSpec spec, List<Field> fields, byte[] body) {
        EventDecoder.syntaxError(body).ifPresent(why -> {
            throw invalid(why);
        });
        JsonNode tree;
        try {
            tree = EXACT.readTree(body);
        } catch (JacksonException severalDocuments) {
            throw invalid("Send one JSON document, such as {\"rows\": [{\"column\": 1}]}.");
        }
        JsonNode rows = tree.path("rows").isArray()
                ? tree.path("rows")
                : tree.path("Rows").isArray() ? tree.path("Rows") : tree;
        EventDecoder.Decoded decoded = new EventDecoder.Decoded();
        new EventDecoder(fields, true).decode(EXACT.writeValueAsBytes(rows), decoded);
        decoded.rejects().stream().findFirst().ifPresent(reject -> {
            throw invalid(reject.reason() + " It is in " + reject.data() + ".");
        });
        if (decoded.rows().size() > spec.limits().rowsPerRequest()) {
            throw tooLarge("A request may have " + spec.limits().rowsPerRequest() + " rows", "rowsPerRequest");
        }
        if (decoded.rows().stream()
                .flatMap(Stream::of)
                .anyMatch(cell -> cell instanceof TextValue text
                        && text.length() > spec.limits().textLength())) {
            throw tooLarge("A text may have " + spec.limits().textLength() + " characters", "textLength");
        }
        return decoded.rows();
    }

    private synchronized void admit(DatasetSpec.Limits limits, int rows) {
        long now = store.now();
        if (!requests.allows(1, limits.requestsPerMinute(), now)
                || !rowsPerHour.allows(rows, limits.rowsPerHour(), now)) {
            throw ErrorCode.TOO_OFTEN.because(
                    "The dataset's requestsPerMinute or rowsPerHour is used up. No row was stored: send them again later.");
        }
        requests.use(1, limits.requestsPerMinute(), now);
        rowsPerHour.use(rows, limits.rowsPerHour(), now);
    }

    private void store(String name, List<Rows> group) {
        DatasetSpec spec = spec();
        List<Field> fields = spec.fieldsOf(name);
        if (group.stream().anyMatch(rows -> !rows.fields().equals(fields))) {
            throw ErrorCode.TOO_OFTEN.because(
                    "The table's columns have just changed. No row was stored: send them again.");
        }
        List<Value[]> rows =
                group.stream().flatMap(member -> member.values().stream()).toList();
        List<StoredColumn> columns = Stream.concat(Field.columns(fields).stream(), Stream.of(LiveTable.ARRIVAL))
                .toList();
        String timeColumn = shaped(store.newest(), name, fields).timeColumn();
        long now = store.now();
        int size = (int) compactionOf(spec).mostRows();
        List<LiveTable.Chunk> chunks = new ArrayList<>();
        for (int start = 0; start < rows.size(); start += size) {
            try (ChunkWriter writer = new ChunkWriter(store, columns, timeColumn)) {
                for (Value[] row : rows.subList(start, Math.min(rows.size(), start + size))) {
                    Value[] stamped = Arrays.copyOf(row, row.length + 1);
                    stamped[row.length] = Micros.value(now);
                    writer.write(stamped);
                }
                chunks.add(writer.finish(now));
            }
        }
        store.update(commit -> {
            LiveTable table = shaped(commit, name, fields);
            if (!spec.fifo()
                    && !spec.isTransient()
                    && table.rows() + rows.size() > spec.limits().rows()) {
                throw tooLarge(
                        "A table without basicFIFO may have " + spec.limits().rows() + " rows", "rows");
            }
            for (LiveTable.Chunk chunk : chunks) {
                table = table.append(chunk);
            }
            return with(commit, name, retained(table, spec));
        });
    }

    /** Retention drops whole files, so each is kept to a twentieth of the table's limit on rows or age. */
    private static Compaction compactionOf(DatasetSpec spec) {
        return new Compaction(
                spec.fifo() ? Math.max(1, spec.limits().fifoRows() / 20) : Compaction.LARGE.mostRows(),
                spec.isTransient() ? HOUR / 20 : Micros.END);
    }

    private LiveTable retained(LiveTable table, DatasetSpec spec) {
        long now = store.now();
        return table.retaining(
                        spec.fifo() ? spec.limits().fifoRows() : Long.MAX_VALUE,
                        spec.isTransient() ? now - HOUR : Micros.DAWN)
                .forgetting(now - 24 * HOUR, DEPARTED_KEPT);
    }

    private static LiveTable shaped(LiveCommit commit, String name, List<Field> fields) {
        List<StoredColumn> columns = Field.columns(fields);
        LiveTable table = commit.tables().getOrDefault(name, LiveTable.empty(columns, 0));
        if (table.rows() > 0 && !table.fits(columns)) {
            throw ErrorCode.WOULD_DISCARD_DATA.because(
                    "The " + table.rows() + " rows of '" + name
                            + "' have a column that is gone or has another type. Keep that column as it was, or delete the table's rows first.");
        }
        return table.reshaped(columns);
    }

    private static LiveCommit with(LiveCommit commit, String name, LiveTable table) {
        Map<String, LiveTable> tables = new LinkedHashMap<>(commit.tables());
        tables.put(name, table);
        return commit.withTables(tables);
    }

    public void clear(String tableName) {
        String name = spec().tableNamed(tableName);
        store.update(commit -> Optional.ofNullable(commit.tables().get(name))
                .map(table -> with(commit, name, table.retaining(0, Micros.END)))
                .orElse(commit));
    }

    /** Gives the stored tables the columns of a definition, unless that would lose values. */
    public void reshape(DatasetSpec spec) {
        change(commit -> {
            LiveCommit changed = commit;
            for (Map.Entry<String, List<Field>> table : spec.tables().entrySet()) {
                changed = with(
                        changed, table.getKey(), retained(shaped(changed, table.getKey(), table.getValue()), spec));
            }
            return changed;
        });
    }

    /** Changes the definition, unless that would lose values. */
    public void redefine(DatasetSpec spec, Runnable save) {
        LiveCommit newest = store.newest();
        spec.tables().forEach((name, fields) -> shaped(newest, name, fields));
        save.run();
        reshape(spec);
    }

    private void change(UnaryOperator<LiveCommit> change) {
        LiveCommit newest = store.newest();
        if (!change.apply(newest).tables().equals(newest.tables())) {
            store.update(change);
        }
    }

    /**
     * Applies the definition and the retention to the stored tables, and merges small files. Call it every second or
     * so.
     */
    public void tend() {
        DatasetSpec spec = spec();
        reshape(spec);
        for (String name : spec.tables().keySet()) {
            // Under a stream of requests there is always more to merge, and other work must have its turn.
            for (int merges = 0; merges < 10 && compact(name, compactionOf(spec)); ) {
                merges++;
            }
        }
    }

    private boolean compact(String name, Compaction compaction) {
        LiveTable table = store.newest().tables().get(name);
        List<LiveTable.Chunk> parts = table == null ? List.of() : compaction.choose(table);
        if (table == null || parts.isEmpty()) {
            return false;
        }
        Compaction.Merged merged = Compaction.merge(store, table, parts, List.of(LiveTable.ARRIVAL));
        change(commit -> Optional.ofNullable(commit.tables().get(name))
                .map(now -> with(commit, name, now.replace(merged)))
                .orElse(commit));
        return true;
    }

    /** Makes a new key for the push URL, in place of any other. Only its digest is kept. */
    public String issueKey() {
        byte[] secret = new byte[48];
        new SecureRandom().nextBytes(secret);
        String key = Base64.getUrlEncoder().encodeToString(secret);
        store.note(KEY, Digest.of(List.of(key)));
        return key;
    }

    public boolean accepts(String key) {
        return MessageDigest.isEqual(
                store.note(KEY).orElse("").getBytes(StandardCharsets.UTF_8),
                Digest.of(List.of(key)).getBytes(StandardCharsets.UTF_8));
    }

    public void erase() {
        store.note(KEY, "");
        store.erase(Map.of());
    }

    private static Refusal invalid(String why) {
        return ErrorCode.INVALID_REQUEST.because(why + " No row was stored.");
    }

    private static Refusal tooLarge(String rule, String setting) {
        return ErrorCode.TOO_LARGE.because(rule + ". No row was stored. To allow more, raise '" + setting
                + "' under 'limits' in the dataset's file.");
    }
}
