package io.millrace.compute;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs seeded random pipelines folded and unfolded, and shrinks any that differ. */
final class RandomComparison {
    private static final int PIPELINES_FOR_EACH_DATA_SET = 20;
    private static final Pattern MALFORMED =
            Pattern.compile("(?i)SQL syntax|syntax error|(Parser|Binder|Catalog) Error");
    private static final List<RandomData.Column> FILE_COLUMNS = List.of(
            new RandomData.Column("ftext", RandomData.Sort.TEXT),
            new RandomData.Column("fwhole", RandomData.Sort.WHOLE),
            new RandomData.Column("fexact", RandomData.Sort.EXACT));
    private static final String FILE =
            "Table.TransformColumnTypes(Table.PromoteHeaders(Csv.Document(File.Contents(\"random.csv\"), [QuoteStyle = QuoteStyle.Csv])), {{\"fwhole\", Int64.Type}, {\"fexact\", type number}})";

    private static final String TYPES = ", {{\"fwhole\", Int64.Type}, {\"fexact\", type number}})";
    private static final String FOLDER =
            "Table.TransformColumnTypes(Table.ExpandTableColumn(Table.AddColumn(Folder.Files(\"random\"), \"rows\", each Table.PromoteHeaders(Table.Skip(Csv.Document([Content], [Columns = 3]), 1)))[[rows]], \"rows\", {\"ftext\", \"fwhole\", \"fexact\"})"
                    + TYPES;
    private static final String JSON =
            "Table.ExpandRecordColumn(Table.ExpandListColumn(Table.FromRecords(Json.Document(File.Contents(\"random.json\")), {\"ftext\", \"lines\"}, MissingField.UseNull), \"lines\"), \"lines\", {\"fwhole\", \"fexact\"})";

    private final Arena arena;
    private final Path folder;
    private final List<String> differences = new ArrayList<>();
    private final Map<String, Integer> reasons = new TreeMap<>();
    private final Map<String, List<String>> rows = new TreeMap<>();
    private int whole;

    /** @param reasons why pipelines did not fold whole, and how often */
    record Result(int pipelines, int foldedWhole, List<String> differences, Map<String, Integer> reasons) {
        double share() {
            return (double) foldedWhole / pipelines;
        }
    }

    private record Case(String source, List<RandomPipeline.Step> steps, boolean nullOnCellError) {
        String query() {
            return RandomPipeline.query(source, steps);
        }
    }

    RandomComparison(Arena arena, Path folder) {
        this.arena = arena;
        this.folder = folder;
    }

    Result run(long seed, int pipelines) throws IOException {
        Random random = new Random(seed);
        RandomData data = new RandomData(random);
        for (int i = 0; i < pipelines; i++) {
            if (i % PIPELINES_FOR_EACH_DATA_SET == 0) {
                boolean rare = i / PIPELINES_FOR_EACH_DATA_SET % 3 == 1;
                store("L", data.rows(RandomData.columns("l"), rare));
                store("R", data.rows(RandomData.columns("r"), rare));
                Files.writeString(folder.resolve("random.csv"), data.csv(rare));
                for (String name : List.of("a.csv", "b.csv", "c.csv")) {
                    Files.writeString(
                            Files.createDirectories(folder.resolve("random")).resolve(name),
                            "Title\n" + data.csv(rare));
                }
                Files.writeString(folder.resolve("random.json"), json(random, data));
            }
            boolean fromFile = random.nextInt(8) == 0 && arena.target() == Target.DUCKDB;
            RandomPipeline builder = new RandomPipeline(
                    random, fromFile ? FILE_COLUMNS : RandomData.columns("l"), arena.target() != Target.SOURCE);
            // Spark has a twin for next to none of them.
            if (arena.target() != Target.SPARK) {
                builder.withIdioms();
            }
            check(new Case(
                    fromFile ? data.oneOf(List.of(FILE, FILE, FOLDER, JSON)) : "L",
                    builder.build(),
                    random.nextBoolean()));
        }
        return new Result(pipelines, whole, differences, reasons);
    }

    /** White space makes it large enough for DuckDB. */
    private static String json(Random random, RandomData data) {
        Supplier<String> line = () -> data.oneOf(List.of(
                "null",
                "{}",
                "{\"fwhole\": 2, \"fexact\": 0.5}",
                "{\"fexact\": -3, \"fwhole\": null}",
                "{\"fwhole\": -7}"));
        Supplier<String> order =
                () -> "{\"ftext\": " + data.oneOf(List.of("null", "\"a\"", "\"A-b\"", "\"\"", "\"\\u00e9 \""))
                        + (random.nextInt(6) == 0
                                ? ""
                                : Stream.generate(line)
                                        .limit(random.nextInt(4))
                                        .collect(Collectors.joining(", ", ", \"lines\": [", "]")))
                        + "}";
        return Stream.generate(order)
                .limit(1 + random.nextInt(6))
                .collect(Collectors.joining(", ", "[", " ".repeat(20_000) + "]"));
    }

    private void store(String name, List<String> values) {
        rows.put(name, values);
        arena.store(name, RandomData.table(RandomData.columns(name.toLowerCase(Locale.ROOT)), values));
    }

    private void check(Case pipeline) {
        Bench.Outcome folded = arena.folded(pipeline.query(), pipeline.nullOnCellError());
        if (folded.foldedWholeOn(arena.target())) {
            whole++;
        } else {
            String reason = folded.folding().steps().stream()
                    .map(FoldReport.Step::reason)
                    .filter(text -> !text.isEmpty())
                    .findFirst()
                    .or(() ->
                            folded.folding().notes().stream().findFirst().map(note -> note.replaceFirst(".*?\" ", "")))
                    .orElse(folded.failure().isEmpty() ? "it ran on another target" : "an error in M");
            reasons.merge(reason.replaceAll("\".*|\\d+", "_"), 1, Integer::sum);
        }
        if (difference(pipeline, folded).isPresent()) {
            differences.add(shrunk(pipeline));
        }
    }

    private Optional<String> difference(Case pipeline) {
        return difference(pipeline, arena.folded(pipeline.query(), pipeline.nullOnCellError()));
    }

    private Optional<String> difference(Case pipeline, Bench.Outcome actual) {
        // The mashup engine takes over from malformed SQL, so the rows would not show it.
        if (actual.folding().steps().stream()
                .anyMatch(step -> MALFORMED.matcher(step.reason()).find())) {
            return Optional.of("malformed SQL\n" + actual.explanation());
        }
        Bench.Outcome expected = arena.unfolded(pipeline.query(), pipeline.nullOnCellError());
        boolean atSource = arena.target() == Target.SOURCE;
        boolean ordered = !atSource && pipeline.steps().stream().allMatch(RandomPipeline.Step::keepsOrder);
        // Which of several bad rows comes first depends on the order.
        boolean sameFailure = ordered
                ? actual.failure().equals(expected.failure())
                : actual.failure().isEmpty() == expected.failure().isEmpty();
        boolean same = sameFailure
                && actual.columns().equals(expected.columns())
                && (ordered
                        ? actual.rows().equals(expected.rows())
                        : actual.sortedRows().equals(expected.sortedRows()));
        return same
                ? Optional.empty()
                : Optional.of("expected " + expected.failure() + typesOf(expected, actual) + expected.rows()
                        + "\nbut got  " + actual.failure() + typesOf(actual, expected) + actual.rows() + "\n"
                        + actual.explanation());
    }

    private static String typesOf(Bench.Outcome outcome, Bench.Outcome other) {
        return outcome.columns().stream()
                .filter(column -> !other.columns().contains(column))
                .toList()
                .toString();
    }

    /** Drops each step and each row without which the two still differ. */
    private String shrunk(Case failing) {
        Case least = failing;
        for (int i = least.steps().size() - 1; i >= 0; i--) {
            Case fewer = new Case(least.source(), without(least.steps(), i), least.nullOnCellError());
            least = difference(fewer).isPresent() ? fewer : least;
        }
        Map<String, List<String>> original = new TreeMap<>(rows);
        for (String name : original.keySet()) {
            for (int i = rows.get(name).size() - 1; i >= 0; i--) {
                List<String> before = rows.get(name);
                store(name, without(before, i));
                if (difference(least).isEmpty()) {
                    store(name, before);
                }
            }
        }
        String report =
                least.query() + "\nover " + rows + "\n" + difference(least).orElse("It differs only at times.");
        original.forEach(this::store);
        return report;
    }

    private static <T> List<T> without(List<T> items, int position) {
        List<T> rest = new ArrayList<>(items);
        rest.remove(position);
        return rest;
    }
}
