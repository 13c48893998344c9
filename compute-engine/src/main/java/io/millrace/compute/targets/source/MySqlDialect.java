package io.millrace.compute.targets.source;

import static java.util.Objects.requireNonNull;

import io.millrace.compute.sql.Op;
import io.millrace.connectors.database.SqlColumn;
import io.millrace.mashup.parquet.ColumnType;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.sql.dialect.MysqlSqlDialect;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB. Their collations ignore case and trailing spaces, so text that M compares exactly is computed as bytes of UTF-8. */
public final class MySqlDialect extends SourceDialect {
    private static final String AS_BYTES = "CAST(CONVERT(%s USING utf8mb4) AS BINARY)";

    public MySqlDialect() {
        super(
                "MySQL",
                MysqlSqlDialect.DEFAULT,
                EnumSet.of(
                        Trait.SOURCE,
                        Trait.KEEPS_ROW_ORDER,
                        Trait.NO_NAN,
                        Trait.NULLS_FIRST,
                        Trait.OFFSET_NEEDS_LIMIT));
    }

    @Override
    public Optional<Reading> reading(SqlColumn column) {
        String without = requireNonNull(spelling(Op.AS_READ));
        return switch (column.type().base()) {
            case TEXT ->
                column.collation() == null ? Optional.empty() : Reading.of(ColumnType.TEXT, AS_BYTES.formatted("{0}"));
            case LOGICAL -> Reading.of(ColumnType.BOOLEAN, "({0} <> 0)");
            case DATE -> Reading.of(ColumnType.DATE, without);
            case DATETIME -> Reading.of(ColumnType.DATETIME, without);
            case NUMBER ->
                switch (Objects.requireNonNullElse(column.type().name(), column.nativeType())) {
                    case "Int64.Type" ->
                        Reading.of(ColumnType.INT64, column.nativeType().equals("year") ? "({0} + 0)" : "{0}");
                    case "Decimal.Type" ->
                        decimal(
                                column,
                                "CAST({0} AS DOUBLE)",
                                "{0} <> ROUND({0}, 6) OR ABS({0}) >= 1000000000 AND {0} <> ROUND({0})");
                    case "double" -> Reading.of(ColumnType.DOUBLE, "{0}");
                    default -> Optional.empty();
                };
            default -> Optional.empty();
        };
    }

    @Override
    public @Nullable String spelling(Op op) {
        return switch (op) {
            case PARENTHESES,
                    COALESCE,
                    ADD,
                    SUBTRACT,
                    MULTIPLY,
                    DIVIDE,
                    REMAINDER,
                    NEGATE,
                    ABS,
                    FLOOR,
                    CEILING,
                    REPLACE,
                    CODE_POINT_ORDER,
                    YEAR,
                    QUARTER,
                    MONTH,
                    DAY,
                    HOUR,
                    MINUTE -> op.usual();
            case SAME, JOINS -> "({0} <=> {1})";
            case DIFFERENT -> "(NOT ({0} <=> {1}))";
            case DECIMAL_TO_DOUBLE -> "CAST({0} AS DOUBLE)";
            case DIGITS -> "CAST({0} AS BINARY)";
            case CONCAT -> "CONCAT({0}, {1})";
            case CONTAINS -> "(INSTR({0}, {1}) > 0)";
            case STARTS_WITH -> "(LEFT({0}, LENGTH({1})) = {1})";
            case ENDS_WITH -> "(RIGHT({0}, LENGTH({1})) = {1})";
            // Sorting, and so at times grouping, looks only at the first 1,024 bytes.
            case TOO_LONG_FOR_A_KEY -> "(LENGTH({0}) > 1000)";
            case DAY_OF_YEAR -> "DAYOFYEAR({0})";
            case DAY_OF_WEEK -> "(WEEKDAY({0}) + 1)";
            case START_OF_DAY -> "DATE({0})";
            case START_OF_MONTH -> "DATE_FORMAT({0}, '%Y-%m-01')";
            case START_OF_YEAR -> "DATE_FORMAT({0}, '%Y-01-01')";
            case DAYS_BETWEEN -> "DATEDIFF({1}, {0})";
            // The zero date is read as null.
            case AS_READ -> "(CASE WHEN {0} > 0 THEN {0} END)";
            default -> null;
        };
    }

    @Override
    public String parameter(String marker, ColumnType type) {
        return type == ColumnType.TEXT ? AS_BYTES.formatted(marker) : super.parameter(marker, type);
    }

    @Override
    public String typeName(ColumnType type) {
        return switch (type) {
            case TEXT, DATETIMEZONE -> "BINARY";
            case INT64, BOOLEAN -> "SIGNED";
            case DOUBLE -> "DOUBLE";
            case DATETIME -> "DATETIME(6)";
            default -> super.typeName(type);
        };
    }

    @Override
    public String collated(SqlColumn column, boolean ordering) {
        String collation = collationOf(column);
        String characterSet = collation.replaceFirst("_.*", "");
        return "(CONVERT(CONVERT({0} USING utf8mb4) USING " + characterSet + ") COLLATE " + collation + ")";
    }
}
