package io.millrace.connectors.database;

import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An author's own SQL, with a question mark for each value. */
record NativeQuery(String sql, List<Value> parameters) {
    /** Text, names and comments, inside which nothing is a parameter; or else a named parameter. */
    private static final Pattern PARAMETER =
            Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/|@@\\w+|@(\\w+)");

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_]+");
    private static final int LONGEST_SHORT_TEXT = 4000;

    /** For SQL in which {@code @name} stands for a field of a record. */
    static NativeQuery named(DatabaseKind kind, String text, RecordValue values) {
        return kind == DatabaseKind.SQL_SERVER ? declared(text, values) : replaced(text, values);
    }

    private static NativeQuery replaced(String text, RecordValue values) {
        List<Value> parameters = new ArrayList<>();
        String sql = PARAMETER.matcher(text).replaceAll(match -> {
            Optional<String> field = Optional.ofNullable(match.group(1))
                    .flatMap(name -> values.names().contains(name)
                            ? Optional.of(name)
                            : values.names().list().stream()
                                    .filter(name::equalsIgnoreCase)
                                    .findFirst());
            field.ifPresent(name -> parameters.add(values.get(name)));
            return field.isPresent() ? "?" : Matcher.quoteReplacement(match.group());
        });
        return new NativeQuery(sql, parameters);
    }

    /** Only the server can tell a value from a procedure's parameter in {@code EXEC p @From = @From}, so the text stays. */
    private static NativeQuery declared(String text, RecordValue values) {
        List<String> names =
                values.names().list().stream().filter(NAME.asMatchPredicate()).toList();
        if (names.isEmpty()) {
            return new NativeQuery(text, List.of());
        }
        String declarations = names.stream()
                .map(name -> "@" + name + " " + typeOf(values.get(name)))
                .collect(Collectors.joining(", "));
        return new NativeQuery(
                "EXEC sp_executesql ?, ?" + ", ?".repeat(names.size()),
                Stream.concat(
                                Stream.of(TextValue.of(text), TextValue.of(declarations)),
                                names.stream().map(values::get))
                        .toList());
    }

    private static String typeOf(Value value) {
        return switch (value.kind()) {
            case LOGICAL -> "bit";
            case NUMBER -> {
                BigDecimal digits = value.asNumber().exact();
                yield value.asNumber().isLong()
                        ? value.asLong() == (int) value.asLong() ? "int" : "bigint"
                        : digits == null ? "float" : "decimal(38, " + digits.scale() + ")";
            }
            case DATE -> "date";
            case TIME -> "time(7)";
            case DATETIME -> "datetime2(7)";
            case DATETIMEZONE -> "datetimeoffset(7)";
            case BINARY -> "varbinary(max)";
            default ->
                value instanceof TextValue text && text.length() > LONGEST_SHORT_TEXT
                        ? "nvarchar(max)"
                        : "nvarchar(4000)";
        };
    }
}
