package io.millrace.compute.sql;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import org.apache.calcite.sql.SqlDialect;
import org.jspecify.annotations.Nullable;

/** How one SQL target spells things, and where it differs from M. */
public interface Dialect {
    /** For messages. */
    String title();

    SqlDialect calcite();

    /** The spelling of an operation, or null if this target cannot compute it exactly. */
    @Nullable
    String spelling(Op op);

    default String typeName(ColumnType type) {
        return switch (type) {
            case TEXT, DATETIMEZONE, DURATION -> "VARCHAR";
            case BINARY -> "VARBINARY";
            case WIDE_DECIMAL -> throw new IllegalArgumentException("a wide decimal needs its column's scale");
            case INT64 -> "BIGINT";
            case DOUBLE -> "DOUBLE PRECISION";
            case DECIMAL -> "DECIMAL(19, 4)";
            case BOOLEAN -> "BOOLEAN";
            case DATE -> "DATE";
            case TIME -> "TIME(6)";
            case DATETIME -> "TIMESTAMP";
        };
    }

    default String typeName(StoredColumn column) {
        return column.type() == ColumnType.WIDE_DECIMAL
                ? "DECIMAL(" + column.type().digits() + ", " + column.scale() + ")"
                : typeName(column.type());
    }

    /** Refuses a type that this target lacks. */
    default void requireType(ColumnType type) {}

    default String textLiteral(String text) {
        return literal(text);
    }

    /** A regular expression, written for Java and RE2, as this target wants it. */
    default String pattern(String expression) {
        return expression;
    }

    /** A bound parameter, as a value of a type. */
    default String parameter(String marker, ColumnType type) {
        return "CAST(" + marker + " AS " + typeName(type) + ")";
    }

    /** Whether it is someone else's database: values go to it as parameters, and its tables may hold what M cannot. */
    default boolean isSource() {
        return false;
    }

    /** Whether whole numbers, and texts, come in several types that {@link Op#JOINS} cannot compare with each other. */
    default boolean isStrictAboutTypes() {
        return false;
    }

    /** Whether it has NaN and the infinities. */
    default boolean hasNaN() {
        return true;
    }

    /** Whether nulls are the least values unasked, and cannot be asked to be. */
    default boolean sortsNullsFirst() {
        return false;
    }

    /** Whether a condition is a value, and a logical column a condition. */
    default boolean hasLogicalValues() {
        return true;
    }

    /** Whether a statement can skip its first rows, with or without an order. */
    default boolean hasOffset() {
        return true;
    }

    /** What a window function is ordered by if any order will do; empty if it needs none. */
    default String anyOrder() {
        return "";
    }

    /** Whether datetimezone values are instants here, and not text. */
    default boolean comparesInstants() {
        return false;
    }

    /** Whether dividing by zero gives infinity, and -0 survives. */
    boolean followsIeee();

    /** Whether text is cut and ordered by UTF-16 units, as in M, and not by code points. */
    boolean countsUtf16();

    /** Whether rows that are only scanned, filtered, projected and appended come out in their order. */
    boolean keepsRowOrder();

    /** Whether joins are fast only as a left join onto an index. */
    boolean joinsByIndex();

    static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    static String literal(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }
}
