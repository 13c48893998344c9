package io.millrace.compute.sql;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import java.util.Set;
import org.apache.calcite.sql.SqlDialect;
import org.jspecify.annotations.Nullable;

/** How one SQL target spells things, and where it differs from M. */
public abstract class Dialect {
    /** A way in which a target differs from M, or from most other targets. */
    public enum Trait {
        /** It is someone else's database: values go to it as parameters, and its tables may hold what M cannot. */
        SOURCE,
        /** Whole numbers, and texts, come in several types that {@link Op#JOINS} cannot compare with each other. */
        STRICT_TYPES,
        /** It has neither NaN nor the infinities. */
        NO_NAN,
        /** Nulls are the least values unasked, and cannot be asked to be. */
        NULLS_FIRST,
        /** A condition is no value, and a logical column no condition. */
        NO_LOGICAL_VALUES,
        /** A statement cannot skip its first rows without an order. */
        NO_OFFSET,
        /** A statement that skips its first rows must also say how many it keeps. */
        OFFSET_NEEDS_LIMIT,
        /** Its datetimezone values are instants, and not text. */
        INSTANTS,
        /** Dividing by zero gives infinity, and -0 survives. */
        IEEE,
        /** Text is cut and ordered by UTF-16 units, as in M, and not by code points. */
        UTF_16,
        /** Rows that are only scanned, filtered, projected and appended keep their order. Any order is a source table's. */
        KEEPS_ROW_ORDER,
        /** Joins are fast only as a left join onto an index. */
        JOINS_BY_INDEX
    }

    private final String title;
    private final SqlDialect calcite;
    private final Set<Trait> traits;

    protected Dialect(String title, SqlDialect calcite, Set<Trait> traits) {
        this.title = title;
        this.calcite = calcite;
        this.traits = traits;
    }

    /** For messages. */
    public final String title() {
        return title;
    }

    public final SqlDialect calcite() {
        return calcite;
    }

    public final boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** The spelling of an operation, or null if this target cannot compute it exactly. */
    public abstract @Nullable String spelling(Op op);

    public final boolean has(Op op) {
        return spelling(op) != null;
    }

    public String typeName(ColumnType type) {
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

    public String typeName(StoredColumn column) {
        return column.type() == ColumnType.WIDE_DECIMAL
                ? "DECIMAL(" + column.type().digits() + ", " + column.scale() + ")"
                : typeName(column.type());
    }

    /** Refuses a type that this target lacks. */
    public void requireType(ColumnType type) {}

    public String textLiteral(String text) {
        return literal(text);
    }

    /** A regular expression, written for Java and RE2, as this target wants it. */
    public String pattern(String expression) {
        return expression;
    }

    /** A bound parameter, as a value of a type. */
    public String parameter(String marker, ColumnType type) {
        return "CAST(" + marker + " AS " + typeName(type) + ")";
    }

    /** What a window function is ordered by if any order will do; empty if it needs none. */
    public String anyOrder() {
        return "";
    }

    public static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static String literal(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }
}
