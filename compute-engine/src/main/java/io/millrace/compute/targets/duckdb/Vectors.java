package io.millrace.compute.targets.duckdb;

import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * A query, and the reading of its vectors as Java's objects. The driver reads no vector of some types, so those come as text.
 *
 * @param types DuckDB's names for the types of the query as it was written
 */
record Vectors(DuckDBPreparedStatement statement, List<String> types) {
    private static final Predicate<String> READABLE_TYPE = Pattern.compile(
                    "BOOLEAN|TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT|DOUBLE|DECIMAL\\(.*\\)|DATE|TIMESTAMP|VARCHAR")
            .asMatchPredicate();

    static Vectors prepare(Connection connection, String sql) throws SQLException {
        DuckDBPreparedStatement written = (DuckDBPreparedStatement) connection.prepareStatement(sql);
        ResultSetMetaData columns = written.getMetaData();
        List<String> types = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            types.add(columns.getColumnTypeName(column));
        }
        if (types.stream().allMatch(READABLE_TYPE)) {
            return new Vectors(written, types);
        }
        written.close();
        String selected = IntStream.range(0, types.size())
                .mapToObj(i -> readable("#" + (i + 1), types.get(i)))
                .collect(Collectors.joining(", "));
        return new Vectors(
                (DuckDBPreparedStatement) connection.prepareStatement("SELECT " + selected + " FROM (" + sql + ")"),
                types);
    }

    private static String readable(String column, String type) {
        return READABLE_TYPE.test(type)
                ? column
                : type.equals("BLOB") ? "hex(" + column + ")" : "CAST(" + column + " AS VARCHAR)";
    }

    int width() {
        return types.size();
    }

    @Nullable
    Object[][] rowsOf(DuckDBDataChunkReader chunk, List<UnaryOperator<Object>> conversions) {
        @Nullable Object[][] all = new Object[(int) chunk.rowCount()][];
        Arrays.setAll(all, row -> new Object[width()]);
        for (int column = 0; column < width(); column++) {
            DuckDBReadableVector vector = chunk.vector(column);
            LongFunction<Object> cells = cellsOf(vector, types.get(column));
            UnaryOperator<Object> conversion = conversions.get(column);
            for (int row = 0; row < all.length; row++) {
                all[row][column] = vector.isNull(row) ? null : conversion.apply(cells.apply(row));
            }
        }
        return all;
    }

    private static LongFunction<Object> cellsOf(DuckDBReadableVector vector, String type) {
        return switch (vector.getType()) {
            case BOOLEAN -> vector::getBoolean;
            case TINYINT -> row -> (long) vector.getByte(row);
            case SMALLINT -> row -> (long) vector.getShort(row);
            case INTEGER -> row -> (long) vector.getInt(row);
            case BIGINT -> vector::getLong;
            case HUGEINT -> vector::getHugeInt;
            case DOUBLE -> vector::getDouble;
            case DECIMAL -> vector::getBigDecimal;
            case DATE -> vector::getLocalDate;
            case TIMESTAMP -> vector::getLocalDateTime;
            default ->
                switch (type) {
                    case "TIME" -> row -> LocalTime.parse(vector.getString(row));
                    case "BLOB" -> row -> HexFormat.of().parseHex(vector.getString(row));
                    default -> vector::getString;
                };
        };
    }
}
