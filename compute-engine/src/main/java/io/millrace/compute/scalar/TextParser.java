package io.millrace.compute.scalar;

import io.millrace.compute.files.CsvGrammar;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.Op;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Converts text in SQL. Plain spellings, ISO's and the culture's usual ones convert; any other fails. */
final class TextParser {
    private static final String WORDS = "[A-Za-z#/?_-][A-Za-z#/?_ -]*";
    private static final String SPECIAL_WORDS = "[nN][aA][nN]|[iI][nN][fF]|[tT][rR][uU][eE]|[fF][aA][lL][sS][eE]";
    private static final List<String> WORDS_THAT_MIGHT_CONVERT =
            List.of("May", "Monday", "PM", "Z", "T", "GMT", "-", "--", "E", "kr", "N/A");
    private static final String DAY = "(0?[1-9]|[12][0-9]|3[01])";
    private static final String MONTH = "(0?[1-9]|1[0-2])";
    private static final String MINUTES = ":[0-5][0-9](:[0-5][0-9])?";

    private final Scalars scalars;
    private final Expressions sql;
    private final Context context;
    private final Culture culture;

    /** Texts of some form, and their value. */
    private record Spelling(String pattern, RexNode value) {}

    TextParser(Scalars scalars, Context context) {
        this.scalars = scalars;
        this.sql = scalars.sql;
        this.context = context;
        this.culture = context.culture();
    }

    /**
     * Null if text does not convert to that type in SQL.
     *
     * @param longFractions whether digits that a double lacks may be lost
     */
    @Nullable
    Scalar parse(RexNode text, ColumnType target, boolean longFractions) {
        List<Spelling> spellings = switch (target) {
            case DOUBLE, INT64, DECIMAL -> numbers(text, target, longFractions);
            case BOOLEAN -> List.of(new Spelling(CsvGrammar.LOGICAL, sql.cast(text, target)));
            case TIME -> List.of(new Spelling(CsvGrammar.ISO_TIME, sql.cast(text, target)));
            case DATE, DATETIME -> dates(text, target);
            default -> List.of();
        };
        if (spellings.isEmpty()) {
            return null;
        }
        RexNode value = sql.nothing(target);
        for (int i = spellings.size() - 1; i >= 0; i--) {
            value = sql.choose(
                    sql.matches(text, spellings.get(i).pattern()),
                    spellings.get(i).value(),
                    value);
        }
        // Empty text is null.
        RexNode fails = sql.not(sql.matches(
                text, "(" + spellings.stream().map(Spelling::pattern).collect(Collectors.joining("|")) + ")?"));
        return (target == ColumnType.DOUBLE ? Scalar.parsed(value) : Scalar.of(target, value))
                .withFails(fails, errs(text, target));
    }

    private @Nullable RexNode errs(RexNode text, ColumnType target) {
        boolean certain = scalars.tracksErrors()
                && WORDS_THAT_MIGHT_CONVERT.stream()
                        .allMatch(word -> inM(word, target).isEmpty());
        return certain ? sql.and(sql.matches(text, WORDS), sql.not(sql.finds(text, SPECIAL_WORDS))) : null;
    }

    /** What the mashup engine makes of a text, written as M; empty if it raises. */
    private String inM(String text, ColumnType target) {
        Lazy result = Lazy.attempt(
                () -> Conversions.to(target.mType(), culture, context.clock()).apply(TextValue.of(text)));
        return result instanceof Value value ? Literals.write(value) : "";
    }

    private List<Spelling> numbers(RexNode text, ColumnType target, boolean longFractions) {
        String decimal = String.valueOf(culture.decimalSeparator());
        String group = String.valueOf(culture.groupSeparator());
        String point = Expressions.literally(decimal);
        List<Spelling> spellings = new ArrayList<>();
        RexNode digits = replaced(text, decimal, ".");
        String fewDigits = "-?[0-9]{1,9}" + point + "[0-9]{1,4}";
        switch (target) {
            case DOUBLE ->
                spellings.add(new Spelling(
                        "-?[0-9]{1,15}"
                                + (longFractions ? "(" + point + "[0-9]+)?" : "|-?[0-9]{1,9}" + point + "[0-9]{1,6}"),
                        sql.cast(digits, target)));
            case DECIMAL ->
                spellings.add(new Spelling("-?[0-9]{1,11}(" + point + "[0-9]{1,4})?", sql.cast(digits, target)));
            default ->
                spellings.addAll(List.of(
                        new Spelling("-?[0-9]{1,18}", sql.cast(text, target)),
                        new Spelling(fewDigits, fromFewDigits(digits, target))));
        }
        if (inM("-1" + group + "234" + group + "567" + decimal + "5", ColumnType.DOUBLE)
                .equals("-1234567.5")) {
            String grouped =
                    "-?[1-9][0-9]{0,2}(" + Expressions.literally(group) + "[0-9]{3}){1,2}(" + point + "[0-9]{1,4})?";
            spellings.add(new Spelling(
                    grouped, fromFewDigits(replaced(replaced(text, group, ""), decimal, "."), target)));
        }
        return spellings;
    }

    /** With so few digits, a number is a tie or clearly none. */
    private RexNode fromFewDigits(RexNode digits, ColumnType target) {
        return sql.cast(
                target == ColumnType.INT64
                        ? new Rounder(scalars)
                                .nearest(Scalar.of(ColumnType.DOUBLE, sql.cast(digits, ColumnType.DOUBLE)), 0)
                                .value()
                        : digits,
                target);
    }

    private RexNode replaced(RexNode text, String from, String to) {
        return from.equals(to) ? text : sql.call(Op.REPLACE, ColumnType.TEXT, text, sql.text(from), sql.text(to));
    }

    private List<Spelling> dates(RexNode text, ColumnType target) {
        boolean timed = target == ColumnType.DATETIME;
        List<Spelling> spellings = new ArrayList<>(List.of(new Spelling(
                CsvGrammar.ISO_DATE + (timed ? "([ T]" + CsvGrammar.ISO_TIME + ")?" : ""), sql.cast(text, target))));
        boolean dayFirst = culture.dayComesFirst();
        String expected = dayFirst ? "#date(2001, 4, 3)" : "#date(2001, 3, 4)";
        Op toIso = dayFirst ? Op.DAY_FIRST_TO_ISO : Op.MONTH_FIRST_TO_ISO;
        String local = Stream.of("/", ".", "-")
                .filter(separator -> inM("03" + separator + "4" + separator + "2001", ColumnType.DATE)
                        .equals(expected))
                .map(Expressions::literally)
                .map(separator ->
                        (dayFirst ? DAY + separator + MONTH : MONTH + separator + DAY) + separator + "[1-9][0-9]{3}")
                .collect(Collectors.joining("|"));
        if (local.isEmpty()) {
            return spellings;
        }
        spellings.add(new Spelling(
                "(" + local + ")" + (timed ? "( ([01]?[0-9]|2[0-3])" + MINUTES + ")?" : ""),
                sql.cast(sql.call(toIso, ColumnType.TEXT, text), target)));
        if (timed
                && inM("1/1/2001 12:05 AM", target).equals("#datetime(2001, 1, 1, 0, 5, 0)")
                && inM("1/1/2001 1:05 PM", target).equals("#datetime(2001, 1, 1, 13, 5, 0)")) {
            RexNode reading = sql.cast(
                    sql.call(
                            toIso,
                            ColumnType.TEXT,
                            sql.call(Op.REMOVE_ALL, ColumnType.TEXT, text, sql.pattern(" [AP]M"))),
                    target);
            RexNode hours = sql.choose(
                    sql.finds(text, " 12:.*AM"),
                    sql.whole(-12),
                    sql.choose(sql.finds(text, " 12:|AM"), sql.whole(0), sql.whole(12)));
            spellings.add(new Spelling(
                    "(" + local + ") (0?[1-9]|1[0-2])" + MINUTES + " [AP]M",
                    sql.cast(sql.call(Op.ADD_HOURS, target, reading, hours), target)));
        }
        return spellings;
    }
}
