package io.millrace.compute.engine;

import io.millrace.compute.WriteRequest;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.ValueCodec;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.TypeValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which columns of a table are stored, and what is known of them before the rows are. */
record StoredSchema(List<Output> outputs, List<String> warnings) {
    /**
     * One column of the file.
     *
     * @param position in the table
     * @param column as it is stored if it has no values
     * @param conversion the type that an export's attributes have its values converted to
     * @param fixed whether the plain type is the column's own, whatever the values
     */
    record Output(
            int position, StoredColumn column, @Nullable ColumnType conversion, boolean fixed) {}

    static StoredSchema of(Columns columns, WriteRequest request) {
        Map<String, ColumnType> attributes = request.columnHints();
        Map<String, StoredColumn> given =
                request.plainTypes().stream().collect(Collectors.toMap(StoredColumn::name, column -> column));
        StoredSchema schema = new StoredSchema(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < columns.size(); i++) {
            String name = columns.name(i);
            TypeValue type = columns.type(i);
            boolean nested = type.base() == Kind.BINARY || type.base().isStructured();
            ColumnType attribute = attributes.get(name);
            if (type.isLink()) {
                schema.warnings.add("Column '" + name
                        + "' is left out, as it is a link to other data. Expand it to store what it leads to.");
            } else if (nested && attribute == null && !attributes.isEmpty()) {
                schema.warnings.add("Column '" + name
                        + "' is left out, as the export's attributes leave it out. Expand it, or convert it to text.");
            } else {
                ColumnType conversion =
                        attribute == null || nested ? null : ColumnType.of(type).orElse(attribute);
                TypeValue declared =
                        conversion == null || conversion.mType().base() == type.base() ? type : conversion.mType();
                StoredColumn column = ColumnFit.withoutValues(
                        new StoredColumn(
                                name,
                                ColumnType.TEXT,
                                0,
                                StoredColumn.Cells.EXACT,
                                ValueCodec.write(declared),
                                attributes.isEmpty() ? keysFrom(name, columns) : List.of()),
                        declared);
                StoredColumn fixed = given.get(name);
                schema.outputs.add(new Output(
                        i,
                        fixed == null
                                ? column
                                : column.storedAs(
                                        fixed.type(),
                                        fixed.scale(),
                                        fixed.cells() == StoredColumn.Cells.UNTYPED_NULLS
                                                ? fixed.cells()
                                                : StoredColumn.Cells.EXACT),
                        conversion,
                        fixed != null));
            }
        }
        if (schema.outputs.isEmpty()) {
            throw new Fault(
                    Fault.Reason.DATA,
                    columns.size() == 0
                            ? "The table has no columns, as when Table.Combine is given no tables. Name the columns in its second argument, or set load: false for the query."
                            : "The table has no column that can be stored. Expand its nested columns, or set load: false for it.");
        }
        return schema;
    }

    private static List<TypeValue.Key> keysFrom(String name, Columns columns) {
        return columns.keys().stream()
                .filter(key -> key.columns().indexOf(name) == 0)
                .toList();
    }

    int[] positions() {
        return outputs.stream().mapToInt(Output::position).toArray();
    }
}
