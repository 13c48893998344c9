package io.millrace.connectors.scaffold;

import io.millrace.mashup.csv.ContentType;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.error.Remedy;
import io.millrace.mashup.value.Literals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds what separates the fields of delimited text. Where two characters fit equally well, it asks. */
public final class Separators {
    private static final String COMMA = ",";
    private static final String TAB = "\t";
    private static final Pattern DECIMAL_COMMA = Pattern.compile("-?\\d+,\\d+");
    private static final Pattern NUMBER_WITH_COMMA = Pattern.compile("[^\\p{L},;|]*\\d,\\d[^,;|]*");

    private Separators() {}

    /** @param rows the most rows that have one number of fields, if that is several */
    private record Split(String separator, List<List<String>> rows) {
        /** Whether the only commas below the first row are those of numbers. */
        boolean explainsCommas() {
            List<String> withCommas = rows.stream()
                    .skip(rows.size() > 1 ? 1 : 0)
                    .flatMap(List::stream)
                    .filter(field -> field.contains(COMMA))
                    .toList();
            return !withCommas.isEmpty()
                    && withCommas.stream()
                            .allMatch(field -> NUMBER_WITH_COMMA.matcher(field).matches());
        }
    }

    /**
     * The one that gives the most lines the same number of fields. If none does, one that splits nothing.
     *
     * @param sample the first lines that are not blank, split at a separator
     */
    public static String find(Function<String, List<List<String>>> sample, @Nullable Culture culture) {
        List<Split> splits = new ArrayList<>();
        for (String separator : ContentType.USUAL_SEPARATORS) {
            List<List<String>> lines = sample.apply(separator);
            if (!lines.isEmpty() && String.join(separator, lines.get(0)).equalsIgnoreCase("sep=" + separator)) {
                return separator;
            }
            split(separator, lines).ifPresent(splits::add);
        }
        int most = mostRows(splits);
        if (splits.stream()
                .anyMatch(split -> split.rows().size() * 2 > most
                        && split.explainsCommas()
                        && !split.separator().equals(COMMA))) {
            splits.removeIf(split -> split.separator().equals(COMMA));
        }
        int best = mostRows(splits);
        splits.removeIf(split -> split.rows().size() < best);
        // Values hardly ever hold a tab.
        if (splits.isEmpty()
                || splits.stream().anyMatch(split -> split.separator().equals(TAB))) {
            return TAB;
        }
        if (splits.size() > 1) {
            throw QueryBuilder.question(
                    "Every line splits evenly at both "
                            + Literals.text(splits.get(0).separator()) + " and "
                            + Literals.text(splits.get(1).separator()) + ".",
                    Remedy.Option.DELIMITER,
                    "Say which separates the fields with {}.");
        }
        return mayBeOneColumn(splits.get(0))
                ? settleOneColumn(splits.get(0), culture)
                : splits.get(0).separator();
    }

    private static int mostRows(List<Split> splits) {
        return splits.stream().mapToInt(split -> split.rows().size()).max().orElse(0);
    }

    private static Optional<Split> split(String separator, List<List<String>> lines) {
        Map<Integer, List<List<String>>> byWidth =
                lines.stream().filter(row -> row.size() > 1).collect(Collectors.groupingBy(List::size));
        return byWidth.values().stream()
                .max(Comparator.<List<List<String>>>comparingInt(List::size)
                        .thenComparingInt(rows -> rows.get(0).size()))
                .filter(rows -> lines.get(0).size() > 1
                        || (rows.size() + 1) * 3 > lines.size()
                                && lines.stream().anyMatch(row -> row.size() > 1 && HeaderRow.isLabels(row)))
                .map(rows -> new Split(separator, rows));
    }

    /** Lines such as 10,50 below no heading, or below one that has its comma as prose does. */
    private static boolean mayBeOneColumn(Split split) {
        List<String> lines =
                split.rows().stream().map(row -> String.join(COMMA, row)).toList();
        List<String> values = lines.subList(lines.get(0).contains(", ") ? 1 : 0, lines.size());
        return split.separator().equals(COMMA)
                && !values.isEmpty()
                && values.stream().allMatch(line -> DECIMAL_COMMA.matcher(line).matches());
    }

    private static String settleOneColumn(Split split, @Nullable Culture culture) {
        if (culture == null) {
            throw QueryBuilder.question(
                    Literals.text(String.join(
                                    COMMA, split.rows().get(split.rows().size() - 1)))
                            + " could be two fields, or one number with a decimal comma.",
                    Remedy.Option.CULTURE,
                    "Say which with {}: en-US for two fields, de-DE for one number.");
        }
        return culture.decimalSeparator() == ',' ? TAB : COMMA;
    }
}
