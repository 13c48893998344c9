package io.millrace.connectors.scaffold;

import io.millrace.connectors.scaffold.CellFormat.Family;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the formats that fit all the values of one column. */
final class ColumnProfile {
    private static final List<String> NUMBER_CULTURES = List.of("en-US", "en-GB", "de-DE", "fr-FR", "de-CH");
    private static final List<String> DATE_CULTURES =
            List.of("en-US", "en-GB", "de-DE", "fr-FR", "es-ES", "it-IT", "pt-BR", "nl-NL");

    /** A reading that has failed this often, and more often than not, is not worth going on with. */
    private static final int HOPELESS = 20;

    final String name;
    private final boolean convertsText;
    private final List<CellFormat> readings = new ArrayList<>();
    private boolean hasCodes;
    private boolean nested;
    private String disputed = "";
    private String firstError = "";

    /** @param convertsText whether text that spells a number or a logical is one, which in JSON it is not */
    ColumnProfile(String name, @Nullable Culture given, boolean convertsText) {
        this.name = name;
        this.convertsText = convertsText;
        for (Family family : Family.values()) {
            List<String> usual = family == Family.NUMBER
                    ? NUMBER_CULTURES
                    : family == Family.DATE ? DATE_CULTURES : List.of("en-US");
            Stream.concat(Stream.ofNullable(given), usual.stream().map(Culture::of))
                    .distinct()
                    .forEach(culture -> readings.add(new CellFormat(family, culture)));
        }
    }

    void add(Lazy cell, long row) {
        Lazy outcome = Lazy.attempt(cell);
        if (outcome instanceof Lazy.Failed failed && firstError.isEmpty()) {
            firstError = "Row " + row + " of the column '" + name + "' holds an error, which will fail the refresh: "
                    + failed.error().getMessage();
        }
        if (!(outcome instanceof Value value)
                || value.isNull()
                || value instanceof TextValue && value.asText().isBlank()) {
            return;
        }
        nested |= value.kind().isStructured();
        if (readings.isEmpty()) {
            return;
        }
        Value trimmed =
                value instanceof TextValue text ? TextValue.of(text.text().strip()) : value;
        hasCodes |= trimmed instanceof TextValue && (!convertsText || CellFormat.isCode(trimmed.asText()));
        Object agreed = null;
        for (CellFormat reading : readings) {
            Object meaning = reading.add(trimmed, row);
            if (meaning != null && reading.failed == 0) {
                disputed = disputed.isEmpty() && agreed != null && !agreed.equals(meaning)
                        ? Literals.brief(trimmed) + " in row " + row
                        : disputed;
                agreed = meaning;
            }
        }
        readings.removeIf(reading -> reading.failed > HOPELESS && reading.failed > reading.read);
    }

    /** The readings that fit every value, all of one family. If there are none, the column is text. */
    List<CellFormat> fitting() {
        List<CellFormat> fitting =
                candidates().filter(reading -> reading.failed == 0).toList();
        return fitting.stream()
                .filter(reading -> reading.family == fitting.get(0).family)
                .toList();
    }

    private Stream<CellFormat> candidates() {
        return readings.stream()
                .filter(reading -> reading.read > 0)
                .filter(reading -> !hasCodes || reading.family.compareTo(Family.NUMBER) > 0);
    }

    /** A value that fitting readings take differently, and its row. */
    String disputed() {
        return disputed;
    }

    boolean isNested() {
        return nested;
    }

    /** Tells what a person would not expect of this column. */
    void explain(QueryBuilder query) {
        if (!firstError.isEmpty()) {
            query.note(firstError);
        }
        List<CellFormat> fitting = fitting();
        if (nested) {
            query.note(
                    "The column '" + name
                            + "' holds lists or records, which SQL and downloads show as JSON text. Expand it to get rows or columns.");
        } else if (fitting.isEmpty()) {
            candidates()
                    .filter(reading -> reading.read >= reading.failed)
                    .min(Comparator.comparingLong(reading -> reading.failed))
                    .ifPresent(nearest -> query.note("The column '" + name + "' stays text, because "
                            + Literals.brief(nearest.firstFailed) + " in row "
                            + nearest.firstFailedRow + " is not a "
                            + nearest.family.name().toLowerCase(Locale.ROOT) + " like the others"
                            + (nearest.failed > 1 ? ", nor are " + (nearest.failed - 1) + " more." : ".")));
        } else if (fitting.get(0).mayBeSerialDates()) {
            query.note(
                    "The column '" + name
                            + "' is read as whole numbers, but they may be a spreadsheet's serial dates. If so, add a step that changes it to type date.");
        }
    }
}
