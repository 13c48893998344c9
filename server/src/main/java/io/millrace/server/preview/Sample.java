package io.millrace.server.preview;

import io.millrace.mashup.json.JsonReader;
import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a value.
 *
 * @param rows each cell is null, a logical, a number, text, or a {@link CellError}
 * @param problem why there are no rows, if evaluating failed
 */
public record Sample(
        List<SampleColumn> columns,
        List<List<@Nullable Object>> rows,
        boolean more,
        @Nullable Problem problem) {
    static final int MOST_ROWS = 1000;
    private static final int MOST_CELLS = 50_000;
    private static final int LONGEST_TEXT = 2000;

    public record SampleColumn(String name, String type) {}

    public record CellError(String error) {}

    static Sample failed(Problem problem) {
        return new Sample(List.of(), List.of(), false, problem);
    }

    /** A list is shown as one column, a record as names and values, and anything else as one cell. */
    static TableValue asTable(Value value) {
        if (value instanceof TableValue table) {
            return table;
        }
        if (value instanceof RecordValue record) {
            return TableValue.of(
                    Columns.untyped(List.of("Name", "Value")),
                    IntStream.range(0, record.size())
                            .mapToObj(
                                    i -> new Lazy[] {TextValue.of(record.names().get(i)), record.field(i)})
                            .toList());
        }
        List<Lazy> items = value.kind() == Kind.LIST
                ? value.asList().cursor().limit(MOST_ROWS + 1).toList()
                : List.of(value);
        return TableValue.of(
                Columns.untyped(List.of("Value")),
                items.stream().map(item -> new Lazy[] {item}).toList());
    }

    static Sample of(TableValue table) {
        Columns columns = table.columns();
        int most = Math.min(MOST_ROWS, Math.max(1, MOST_CELLS / Math.max(1, columns.size())));
        List<Lazy[]> read = table.rows().limit(most + 1).toList();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Lazy[] row : read.subList(0, Math.min(most, read.size()))) {
            List<@Nullable Object> cells = new ArrayList<>();
            for (Lazy cell : row) {
                cells.add(shown(cell));
            }
            rows.add(cells);
        }
        List<SampleColumn> named = IntStream.range(0, columns.size())
                .mapToObj(i -> new SampleColumn(
                        columns.name(i), Literals.typeName(columns.type(i)).replace("nullable ", "")))
                .toList();
        return new Sample(named, rows, read.size() > most, null);
    }

    private static @Nullable Object shown(Lazy cell) {
        try {
            Value value = cell.force();
            return switch (value.kind()) {
                case NULL -> null;
                case LOGICAL -> value.asLogical();
                case NUMBER -> shown(value.asNumber());
                case TEXT ->
                    value.asText().length() > LONGEST_TEXT
                            ? value.asText().substring(0, LONGEST_TEXT) + "…"
                            : value.asText();
                case DATE, TIME, DATETIME, DATETIMEZONE, DURATION ->
                    JsonReader.read(JsonWriter.toJson(value)).asText();
                default -> "[" + value.kind().keyword() + "]";
            };
        } catch (MError error) {
            return new CellError(error.describe());
        }
    }

    private static Object shown(NumberValue number) {
        return Double.isFinite(number.doubleValue())
                ? new BigDecimal(JsonWriter.toJson(number))
                : Double.toString(number.doubleValue());
    }
}
