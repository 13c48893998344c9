package io.millrace.compute.engine;

import io.millrace.compute.WriteRequest;
import io.millrace.compute.fold.Plans;
import io.millrace.compute.scalar.Casts;
import io.millrace.mashup.csv.CsvTable;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.PromoteHeaders;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.TableValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All that decides the stored rows of an entity that only reads a CSV file, promotes its headers and sets its types.
 * Two that are equal need only one pass of the mashup engine.
 */
record PlainLoad(List<Object> steps, StoredSchema schema, boolean nullOnCellError, Context context) {
    private record Conversion(String column, ColumnType type) {}

    static Optional<PlainLoad> of(TableValue table, StoredSchema schema, WriteRequest request) {
        List<Object> steps = new ArrayList<>();
        for (TableValue node : Plans.nodesOf(table)) {
            Optional<?> settings = settingsOf(node);
            if (settings.isEmpty()) {
                return Optional.empty();
            }
            steps.add(List.of(settings.get(), node.columns().names().list()));
        }
        return Optional.of(new PlainLoad(steps, schema, request.nullOnCellError(), request.context()));
    }

    private static Optional<?> settingsOf(TableValue node) {
        if (node instanceof CsvTable csv) {
            return csv.binary().flatMap(BinaryValue::file).map(file -> List.of(file, csv.options()));
        } else if (node instanceof ConvertColumns convert) {
            List<Conversion> exact = convert.conversions().stream()
                    .flatMap(each ->
                            Casts.exactly(each.type()).map(type -> new Conversion(each.column(), type)).stream())
                    .toList();
            return exact.size() == convert.conversions().size()
                    ? Optional.of(List.of(exact, convert.culture().name()))
                    : Optional.empty();
        }
        return node instanceof PromoteHeaders ? Optional.of(PromoteHeaders.class) : Optional.empty();
    }
}
