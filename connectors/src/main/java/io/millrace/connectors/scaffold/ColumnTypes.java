package io.millrace.connectors.scaffold;

import io.millrace.connectors.scaffold.CellFormat.Family;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.error.Remedy;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes the steps that type a table's columns.
 *
 * @param given the culture that the person named, if any
 * @param commasSeparate whether commas separate the fields, which makes a decimal comma unlikely
 * @param convertsText whether text that spells a number is one
 */
record ColumnTypes(@Nullable Culture given, boolean commasSeparate, boolean convertsText) {
    void add(QueryBuilder query, List<String> names, Cursor<Lazy[]> rows, long rowsAbove, List<String> removed) {
        List<ColumnProfile> all = names.stream()
                .map(name -> new ColumnProfile(name, given, convertsText))
                .toList();
        long[] number = {rowsAbove};
        rows.forEach(row -> {
            number[0]++;
            for (int i = 0; i < row.length; i++) {
                all.get(i).add(row[i], number[0]);
            }
        });
        List<ColumnProfile> kept =
                all.stream().filter(column -> !removed.contains(column.name)).toList();
        Map<String, List<CellFormat>> choices = new LinkedHashMap<>();
        for (ColumnProfile column : kept) {
            column.explain(query);
            if (!column.isNested()) {
                choices.put(column.name, settled(column, kept, query));
            }
        }
        while (!choices.isEmpty()) {
            addStep(query, choices);
        }
    }

    /** Types, and removes from the choices, all the columns that the most useful culture can read. */
    private void addStep(QueryBuilder query, Map<String, List<CellFormat>> choices) {
        Map<Culture, Long> votes = choices.values().stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(reading -> reading.culture, LinkedHashMap::new, Collectors.counting()));
        Culture culture = votes.isEmpty()
                ? Culture.of("en-US")
                : Collections.max(votes.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
        StringJoiner pairs = new StringJoiner(",\n        ", "{\n        ", "\n    }");
        for (String name : List.copyOf(choices.keySet())) {
            List<CellFormat> readings = choices.getOrDefault(name, List.of());
            Optional<String> type = readings.isEmpty()
                    ? Optional.of("type text")
                    : readings.stream()
                            .filter(reading -> reading.culture == culture || isSameEverywhere(reading))
                            .findFirst()
                            .map(CellFormat::type);
            if (type.isPresent()) {
                pairs.add("{" + Literals.text(name) + ", " + type.get() + "}");
                choices.remove(name);
            }
        }
        query.apply("Changed types", "Table.TransformColumnTypes", pairs.toString(), Literals.text(culture.name()));
    }

    private static boolean isSameEverywhere(CellFormat reading) {
        return reading.family != Family.NUMBER && reading.family != Family.DATE;
    }

    /** The readings that agree with the given culture, or else with the columns that leave no doubt. */
    private List<CellFormat> settled(ColumnProfile column, List<ColumnProfile> all, QueryBuilder query) {
        List<CellFormat> fitting = column.fitting();
        if (agree(fitting)) {
            return fitting;
        }
        Family family = fitting.get(0).family;
        List<CellFormat> chosen = fitting.stream()
                .filter(reading -> given != null && convention(family, reading.culture) == convention(family, given))
                .toList();
        if (chosen.isEmpty()) {
            chosen = fitting.stream()
                    .filter(reading -> all.stream().allMatch(other -> allows(other, reading)))
                    .toList();
        }
        if (!agree(chosen) && family == Family.NUMBER && commasSeparate) {
            chosen = chosen.stream()
                    .filter(reading -> reading.culture.decimalSeparator() == '.')
                    .toList();
            query.note("In the column '" + column.name + "', " + column.disputed()
                    + " is read with a decimal point and commas between thousands. If that is wrong, give --culture.");
        }
        if (given != null && !chosen.isEmpty() && chosen.get(0).culture == given) {
            return List.of(chosen.get(0));
        }
        if (chosen.isEmpty() || !agree(chosen)) {
            boolean dates = family == Family.DATE;
            throw QueryBuilder.question(
                    "In the column '" + column.name + "', " + column.disputed() + " could have "
                            + (dates ? "the day or the month first." : "a decimal point or a decimal comma."),
                    Remedy.Option.CULTURE,
                    "Say which with {}: "
                            + (dates
                                    ? "en-GB for the day, en-US for the month."
                                    : "en-US for a point, de-DE for a comma."));
        }
        return chosen;
    }

    private static boolean agree(List<CellFormat> readings) {
        return readings.stream().allMatch(reading -> reading.digest == readings.get(0).digest);
    }

    private static boolean allows(ColumnProfile other, CellFormat reading) {
        List<CellFormat> fitting = other.fitting();
        return fitting.isEmpty()
                || fitting.get(0).family != reading.family
                || fitting.stream()
                        .anyMatch(fit ->
                                convention(fit.family, fit.culture) == convention(reading.family, reading.culture));
    }

    /** The one thing about a culture that changes the meaning of a family's values. */
    private static boolean convention(Family family, Culture culture) {
        return family == Family.DATE ? culture.dayComesFirst() : culture.decimalSeparator() == ',';
    }
}
