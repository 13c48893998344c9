package io.millrace.compute;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small tables of the values on which SQL and M part ways. */
final class RandomData {
    /** What a column holds. Sums of EXACT numbers do not depend on their order. */
    enum Sort {
        TEXT(
                "text",
                "\"a\"",
                "\"A\"",
                "\"\"",
                "\"a \"",
                "\" b\"",
                "\"é\"",
                "\"E\"",
                "\"a-b\"",
                "\"x-y-z\"",
                "\"it's\"",
                "\"100%\"",
                "\"日本\"",
                "\"ab cd\""),
        DIGITS("text", "\"1\"", "\"007\"", "\"\"", "\"-3\"", "\"2.5\"", "\"3.5\"", "\"1,234\""),
        WHOLE("Int64.Type", "0", "1", "2", "3", "-1", "-7", "12", "100"),
        EXACT("number", "0", "0.5", "1.5", "2.5", "-2.5", "-0.25", "3", "1024.75"),
        NUMBER("number", "0.1", "2.675", "-0.3", "1e-7", "123456.789", "1", "0"),
        MONEY("Currency.Type", "19.99", "0.0001", "-12.345", "2.5", "0", "1"),
        DATE(
                "date",
                "#date(2024, 1, 31)",
                "#date(2024, 2, 29)",
                "#date(2023, 12, 31)",
                "#date(2021, 1, 3)",
                "#date(1969, 7, 20)"),
        DATETIME(
                "datetime",
                "#datetime(2024, 2, 29, 23, 59, 59.5)",
                "#datetime(2021, 3, 28, 2, 30, 0)",
                "#datetime(2024, 1, 31, 0, 0, 0)",
                "#datetime(1969, 12, 31, 12, 0, 0)"),
        LOGICAL("logical", "true", "false"),

        // No plain column holds all of these.
        LONG("Int64.Type", "1", "Int64.From(\"9007199254740993\")", "Int64.From(\"9007199254740992\")", "-5"),
        DECIMAL(
                "Decimal.Type",
                "1.5",
                "Decimal.From(\"12345678901234567891\")",
                "Decimal.From(\"12345678901234567892\")",
                "Decimal.From(\"0.00001\")",
                "2"),
        TICKS(
                "datetime",
                "#datetime(2024, 1, 31, 0, 0, 0)",
                "Date.EndOfDay(#datetime(2024, 1, 31, 1, 0, 0))",
                "#datetime(2024, 1, 31, 0, 0, 0.0000001)"),
        TIME("time", "#time(6, 30, 0)", "#time(23, 59, 59.9999999)", "#time(0, 0, 0)"),
        ZONED(
                "datetimezone",
                "#datetimezone(2024, 1, 1, 10, 0, 0, 9, 0)",
                "#datetimezone(2024, 1, 1, 5, 0, 0.0000001, 0, 0)"),
        DURATION(
                "duration",
                "#duration(0, 9, 0, 0)",
                "#duration(10, 0, 0, 0)",
                "#duration(2, 0, 0, 0)",
                "#duration(0, 0, 0, -0.0000001)"),
        BINARY("binary", "#binary({})", "#binary({0, 255})", "#binary({65})"),
        LIST("list", "{}", "{1, \"a\", null}", "{{#date(2024, 1, 1)}, 0.1}"),
        RECORD("record", "[a = 1, b = {2}]", "[a = #duration(1, 0, 0, 0)]", "[]"),
        TABLE("table", "#table({\"a\"}, {{1}, {\"x\"}})", "#table(type table [d = date], {})"),
        DAYS("any", "#date(2024, 1, 2)", "#datetime(2024, 1, 3, 4, 0, 0)", "#datetime(2024, 1, 2, 0, 0, 0)"),
        MIXED(
                "any",
                "1",
                "\"1\"",
                "10",
                "\"n/a\"",
                "true",
                "#date(2024, 1, 2)",
                "(2 meta [unit = \"kg\"])",
                "Text.Start(\"😀\", 1)",
                "Int64.Type");

        /** Those that every target has a type for. */
        static final List<Sort> PLAIN = List.copyOf(EnumSet.range(TEXT, LOGICAL));

        final String type;
        final List<String> usual;

        Sort(String type, String... usual) {
            this.type = type;
            this.usual = List.of(usual);
        }

        /** Values that a fold may give up on. */
        List<String> rare() {
            return switch (this) {
                case TEXT ->
                    List.of(
                            "\"😀\"",
                            "\"ß\"",
                            "\"İ\"",
                            "\"#(FFFD)\"",
                            "\"say \"\"a-b\"\"\"",
                            "\"a#(lf)b\"",
                            "\"#(00A0)a\"");
                case DIGITS -> List.of("\"n/a\"", "\"1e3\"", "\" 4\"", "\"0x1F\"", "\"99999999999999999999\"");
                case NUMBER -> List.of("#infinity", "-#infinity", "#nan", "1e308", "-1e308", "9007199254740992");
                case DATE -> List.of("#date(9999, 12, 31)", "#date(1, 1, 1)");
                default -> usual;
            };
        }
    }

    record Column(String name, Sort sort) {}

    private final Random random;

    RandomData(Random random) {
        this.random = random;
    }

    /** Every sort of column, with a prefix on its name. */
    static List<Column> columns(String prefix) {
        List<Column> columns = new ArrayList<>();
        for (Sort sort : Sort.PLAIN) {
            columns.add(new Column(prefix + sort.name().toLowerCase(Locale.ROOT), sort));
        }
        columns.add(new Column(prefix + "text2", Sort.TEXT));
        return columns;
    }

    /** Those, and some of the sorts that no plain column holds. */
    static List<Column> columnsOfEveryType(String prefix, Random random) {
        List<Column> columns = columns(prefix);
        for (Sort sort : Sort.values()) {
            if (!Sort.PLAIN.contains(sort) && random.nextInt(prefix.equals("r") ? 2 : 3) == 0) {
                columns.add(new Column(prefix + sort.name().toLowerCase(Locale.ROOT), sort));
            }
        }
        return columns;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    List<String> rows(List<Column> columns, boolean withRareValues) {
        return Stream.generate(() -> columns.stream()
                        .map(column -> cell(column.sort(), withRareValues))
                        .collect(Collectors.joining(", ", "{", "}")))
                .limit(random.nextInt(20) == 0 ? 0 : 3 + random.nextInt(12))
                .toList();
    }

    private String cell(Sort sort, boolean withRareValues) {
        return random.nextInt(6) == 0
                ? "null"
                : oneOf(withRareValues && random.nextInt(6) == 0 ? sort.rare() : sort.usual);
    }

    static String table(List<Column> columns, List<String> rows) {
        return columns.stream()
                        .map(column -> column.name() + " = " + column.sort().type)
                        .collect(Collectors.joining(", ", "#table(type table [", "], {"))
                + String.join(", ", rows) + "})";
    }

    /** A CSV file of a text, a whole number and a number. With rare values, a line may be ragged or oddly quoted. */
    String csv(boolean withRareValues) {
        List<String> odd = List.of(
                "a,1", "a,1,2,3", "", "\"a\"b,1,2", " \"a\",1,2", "a,2.5,1e3", "a,x,\"1,5\"", "\"two\nlines\",1,2");
        return Stream.generate(() -> withRareValues && random.nextInt(8) == 0
                        ? oneOf(odd)
                        : oneOf(List.of("a", "A", "", "é", "\"a,b\"", "\"say \"\"hi\"\"\"", " a ")) + ","
                                + oneOf(List.of("1", "-7", "", "007", "\"3\"")) + ","
                                + oneOf(List.of("2.5", "", "-0.25", "3", "-0")))
                .limit(2 + random.nextInt(10))
                .collect(Collectors.joining("\n", "ftext,fwhole,fexact\n", random.nextBoolean() ? "\n" : ""));
    }
}
