package io.millrace.compute.sql;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that SQL can name.
 *
 * @param columns its last column is {@link #ROW}, if it is numbered
 * @param definition the query that the name stands for, or null if the table exists
 * @param files what the definition reads
 */
public record SqlTable(
        String name, List<StoredColumn> columns, @Nullable String definition, List<Path> files) {
    /** A column that rises with each row, in the table's own order. */
    public static final StoredColumn ROW = new StoredColumn("#row", ColumnType.INT64);

    /** The columns under names that every engine can tell apart, and then the row number if it is wanted. */
    public static List<StoredColumn> columnsFor(List<StoredColumn> columns, boolean numbered) {
        List<String> names = Algebra.distinctNames(
                columns.stream().map(column -> column.name().replace('#', '_')).toList());
        Stream<StoredColumn> renamed =
                IntStream.range(0, names.size()).mapToObj(i -> columns.get(i).named(names.get(i)));
        return Stream.concat(renamed, numbered ? Stream.of(ROW) : Stream.empty())
                .toList();
    }
}
