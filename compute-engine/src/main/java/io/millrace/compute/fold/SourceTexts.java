package io.millrace.compute.fold;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.database.Database;
import io.millrace.connectors.database.DatabaseTable;
import io.millrace.connectors.database.SqlColumn;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the texts of a column come from: columns of one database's tables, and constants that replaced some of them. The
 * first column's collation compares them all.
 */
record SourceTexts(List<Column> columns, Set<String> constants) {
    record Column(DatabaseTable table, int position) {
        SqlColumn sql() {
            return table.sqlColumns().get(position);
        }
    }

    SqlColumn collated() {
        return columns.get(0).sql();
    }

    Database database() {
        return columns.get(0).table().database();
    }

    /** Whether the collation takes some different texts for equal. */
    boolean conflates() {
        return !requireNonNull(collated().collation()).exact();
    }

    /** Whether the database would compare these columns with each other just so, unasked. */
    boolean areAlike() {
        return columns.stream()
                .map(Column::sql)
                .allMatch(
                        column -> Objects.equals(column.collation(), collated().collation())
                                && column.nativeType().equals(collated().nativeType()));
    }

    SourceTexts and(SourceTexts other) {
        return new SourceTexts(
                Stream.concat(columns.stream(), other.columns.stream())
                        .distinct()
                        .toList(),
                Stream.concat(constants.stream(), other.constants.stream())
                        .collect(Collectors.toCollection(TreeSet::new)));
    }
}
