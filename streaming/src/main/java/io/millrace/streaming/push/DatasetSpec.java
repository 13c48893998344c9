package io.millrace.streaming.push;

import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveTable;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldType;
import io.millrace.streaming.run.StreamFailures;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.settings.Setting;
import io.millrace.workspaces.settings.YamlJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;

/**
 * A push dataset's definition, which is Power BI's own with {@code id} and {@code limits} added.
 *
 * @param mode {@code Push}, {@code Streaming} or {@code PushStreaming}
 * @param written the whole definition, with the parts that only Power BI uses
 */
public record DatasetSpec(String mode, boolean fifo, Map<String, List<Field>> tables, Limits limits, JsonNode written) {
    private static final Map<String, FieldType> TYPES = new TreeMap<>(Map.of(
            "Int64",
            FieldType.INT,
            "Double",
            FieldType.FLOAT,
            "Boolean",
            FieldType.BOOL,
            "Bool",
            FieldType.BOOL,
            "DateTime",
            FieldType.DATETIME,
            "String",
            FieldType.TEXT,
            "Decimal",
            FieldType.DECIMAL));

    /** Power BI's limits are the defaults, except that no rate is capped. A rate of 0 is no cap. */
    public record Limits(
            int tables,
            int columns,
            int rows,
            int fifoRows,
            int rowsPerRequest,
            int textLength,
            int requestsPerMinute,
            int rowsPerHour) {
        static Limits of(Setting limits) {
            limits.allowing(
                    "tables",
                    "columns",
                    "rows",
                    "fifoRows",
                    "rowsPerRequest",
                    "textLength",
                    "requestsPerMinute",
                    "rowsPerHour");
            BiFunction<String, Integer, Integer> limit =
                    (name, usual) -> limits.get(name).or(usual, set -> set.number(1, Integer.MAX_VALUE));
            return new Limits(
                    limit.apply("tables", 75),
                    limit.apply("columns", 75),
                    limit.apply("rows", 5_000_000),
                    limit.apply("fifoRows", 200_000),
                    limit.apply("rowsPerRequest", 10_000),
                    limit.apply("textLength", 4000),
                    limit.apply("requestsPerMinute", 0),
                    limit.apply("rowsPerHour", 0));
        }
    }

    /** Throws a {@link DefinitionException} at the first mistake. */
    public static DatasetSpec read(String file, String yaml) {
        return read(Setting.parse(yaml, file));
    }

    private static DatasetSpec read(Setting root) {
        JsonNode written = YamlJson.toJson(root);
        root.allowing(
                "id",
                "name",
                "description",
                "defaultMode",
                "defaultRetentionPolicy",
                "tables",
                "relationships",
                "datasources",
                "limits");
        Limits limits = Limits.of(root.get("limits"));
        Map<String, List<Field>> tables = new LinkedHashMap<>();
        for (Setting table : named(root.get("tables"), limits.tables())) {
            tables.put(
                    table.get("name").nonBlank(),
                    named(table.get("columns"), limits.columns()).stream()
                            .map(column -> new Field(
                                    column.get("name").nonBlank(),
                                    Objects.requireNonNull(TYPES.get(column.get("dataType")
                                            .choice(TYPES.keySet().toArray(String[]::new))))))
                            .toList());
        }
        return new DatasetSpec(
                root.get("defaultMode").or("Push", mode -> mode.choice("Push", "Streaming", "PushStreaming")),
                root.get("defaultRetentionPolicy")
                        .or("None", policy -> policy.choice("None", "basicFIFO"))
                        .equals("basicFIFO"),
                tables,
                limits,
                written);
    }

    private static List<Setting> named(Setting list, int most) {
        List<Setting> items = list.items();
        if (items.isEmpty() || items.size() > most) {
            throw list.mustBe("a list of 1 to " + most + " " + list.name() + ", each with a name");
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Setting item : items) {
            String name = item.get("name").nonBlank();
            if (!names.add(name) || name.equals(LiveCommit.ERRORS) || name.equals(LiveTable.ARRIVAL.name())) {
                throw item.error("The name '" + name + "' is used twice in '" + list.name() + "', or is reserved.");
            }
        }
        return items;
    }

    /** Whether rows are kept for an hour only. */
    boolean isTransient() {
        return mode.equals("Streaming");
    }

    /** A table's name as it is spelled here. Power BI ignores its case. */
    public String tableNamed(String name) {
        return tables.keySet().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> StreamFailures.missing("table", name, tables.keySet()));
    }

    public List<Field> fieldsOf(String table) {
        return Objects.requireNonNull(tables.get(tableNamed(table)));
    }
}
