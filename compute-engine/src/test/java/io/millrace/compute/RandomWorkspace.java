package io.millrace.compute;

import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.syntax.Parser;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A seeded workspace: two tables of every M type, one from files, queries of up to 60 steps over those and over each other, and a list, a
 * record and a function that they share. The mashup engine alone, with nothing stored, gives the right rows.
 */
public final class RandomWorkspace {
    /** A sorted table that can be partitioned by its column "day", which lies in the four months to March 2024. */
    public static final String SCATTERED = "S";

    private static final int MOST_STEPS = 60;
    private static final int MOST_ROWS = 120;

    /** An append reads its input twice, so each doubles the mashup engine's work. */
    private static final int MOST_APPENDS = 2;

    private final Random random;
    private final RandomData data;
    private final Environment environment = new Environment(Plugins.installed().library(), Context.isolated());
    private final Map<String, String> queries = new LinkedHashMap<>();
    private final Map<String, List<RandomData.Column>> columns = new LinkedHashMap<>();
    private final Map<String, List<String>> expected = new LinkedHashMap<>();
    private final Map<String, Lazy> values = new LinkedHashMap<>();
    private final Map<String, Integer> appends = new HashMap<>();
    private final RandomFiles files;
    private int steps;

    /** Call it within {@link Evaluation#run}. */
    public RandomWorkspace(long seed) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.data = new RandomData(random);
        values.putAll(environment
                .evaluate(new Source("library", "#shared"))
                .asRecord()
                .toMap());
        boolean rare = random.nextInt(3) == 0;
        for (String name : List.of("L", "R")) {
            List<RandomData.Column> own = RandomData.columnsOfEveryType(name.toLowerCase(Locale.ROOT), random);
            define(name, RandomData.table(own, data.rows(own, rare)));
            columns.put(name, own);
        }
        addScattered();
        this.files = new RandomFiles(random, "files" + seed);
        files.inMemory().forEach((name, function) -> values.put(name, evaluate(function)));
        define("F", files.query());
        columns.put("F", RandomFiles.COLUMNS);
        define("Shout", "(x as nullable text) => Text.Trim(x) & \"!\"");
        define("Keys", "Table.SelectRows(R, each [rwhole] <> 1)[rwhole]");
        define("Facts", "[Texts = Table.Distinct(R[[rtext]])[rtext], Most = List.Max(R[rexact])]");
        define("LookUp", "(key) => Table.SelectRows(R, each [rwhole] = key){0}?[rtext]?");
        // One entity leaves the shared lists half read, and the next reads on.
        define("Head", "#table({\"key\", \"text\"}, {{Keys{%d}?, Facts[Texts]{0}?}})".formatted(random.nextInt(3)));
        define("Rest", "Table.AddColumn(Head, \"n\", each List.Count(Keys) + 100 * List.Count(Facts[Texts]))");
        List.of("Head", "Rest").forEach(name -> columns.put(name, List.of()));
        for (int i = 1, count = 2 + random.nextInt(3); i <= count; i++) {
            addQuery("Q" + i, i);
        }
    }

    /** The queries that can be loaded. Each reads only earlier ones. */
    public List<String> tables() {
        return List.copyOf(columns.keySet());
    }

    /** The text of each file that its queries read, by its path in the workspace. */
    public Map<String, String> files() {
        return files.files();
    }

    /** The steps of its longest query. */
    public int steps() {
        return steps;
    }

    public String section(Set<String> loaded) {
        return queries.entrySet().stream()
                .map(query -> (loaded.contains(query.getKey()) ? "shared " : "") + query.getKey() + " = "
                        + query.getValue() + ";\n")
                .collect(Collectors.joining("", "section Random;\n", ""));
    }

    /** What {@link #describe} must give for a table. */
    public List<String> expected(String table) {
        return expected.get(table);
    }

    /** Its columns' types, and then its rows in an order of their own. Each cell is spelled in full, but for the sign of a zero. */
    public static List<String> describe(TableValue table) {
        Stream<String> rows = table
                .rows()
                .map(row -> Arrays.stream(row)
                        .map(cell -> cell.force() instanceof NumberValue number && number.doubleValue() == 0
                                ? "0"
                                : spelled(cell.force()))
                        .collect(Collectors.joining(", ")))
                .toList()
                .stream()
                .sorted();
        return Stream.concat(
                        Stream.of(Literals.write(table.columns().tableType())
                                + table.columns().keys()),
                        rows)
                .toList();
    }

    private static String spelled(Value value) {
        return value instanceof NumberValue number
                ? number.doubleValue() + " " + Objects.toString(number.exact(), "")
                : Literals.write(value) + (value.isAnnotated() ? " meta " + Literals.write(value.metadata()) : "");
    }

    private void define(String name, String text) {
        queries.put(name, text);
        Value value = evaluate(text);
        if (value instanceof TableValue table) {
            value = table.buffered();
            expected.put(name, describe(value.asTable()));
        }
        values.put(name, value);
    }

    private Value evaluate(String text) {
        return environment.evaluate(Parser.parseExpression(new Source("query", text)), RecordValue.of(values));
    }

    /** Its days do not follow its sort, so partitions by day store its rows in another order. */
    private void addScattered() {
        define(SCATTERED, """
                let Numbered = Table.AddIndexColumn(L, "place", 0, 1, Int64.Type),
                    Dated = Table.AddColumn(Numbered, "day", each Date.AddMonths(#date(2024, 3, 1), -Number.Mod([place], 4)), type date)
                in Table.Sort(Dated, {%s{"place", Order.Descending}})""".formatted(data.oneOf(List.of("", "\"lwhole\", ", "\"ltext\", "))));
        List<RandomData.Column> own = new ArrayList<>(columns.get("L"));
        own.add(new RandomData.Column("place", RandomData.Sort.WHOLE));
        own.add(new RandomData.Column("day", RandomData.Sort.DATE));
        columns.put(SCATTERED, own);
    }

    private void addQuery(String name, int number) {
        List<String> earlier = tables().stream()
                .filter(table -> Set.of("L", "F", SCATTERED).contains(table) || table.startsWith("Q"))
                .toList();
        String source = data.oneOf(earlier);
        RandomPipeline pipeline = new RandomPipeline(random, columns.get(source), true).inWorkspace("q" + number + "c");
        int wanted = 1 + random.nextInt(random.nextInt(8) == 0 ? MOST_STEPS : 8);
        int appended = appends.getOrDefault(source, 0);
        List<RandomPipeline.Step> kept = new ArrayList<>();
        TableValue rows = values.get(source).force().asTable();
        for (int tries = 0; kept.size() < wanted && tries < 3 * wanted; tries++) {
            List<RandomData.Column> before = pipeline.columns();
            List<RandomPipeline.Step> next = pipeline.next();
            int more = (int) next.stream()
                    .filter(step -> step.text().startsWith("Table.Combine("))
                    .count();
            Optional<TableValue> result = kept.size() + next.size() > MOST_STEPS || appended + more > MOST_APPENDS
                    ? Optional.empty()
                    : attempt(rows, next);
            if (result.isPresent()) {
                rows = result.get();
                kept.addAll(next);
                appended += more;
            } else {
                pipeline.restore(before);
            }
        }
        steps = Math.max(steps, kept.size());
        appends.put(name, appended);
        columns.put(name, pipeline.columns());
        define(name, RandomPipeline.steps(source, kept));
    }

    /** Empty if the steps raise an error, or leave too many rows or none. */
    private Optional<TableValue> attempt(TableValue input, List<RandomPipeline.Step> next) {
        values.put("Input", input);
        try {
            TableValue result =
                    evaluate(RandomPipeline.steps("Input", next)).asTable().buffered();
            describe(result);
            boolean emptied = result.rowCount() == 0 && input.rowCount() > 0 && random.nextInt(20) > 0;
            return emptied || result.rowCount() > MOST_ROWS || result.columns().size() == 0
                    ? Optional.empty()
                    : Optional.of(result);
        } catch (MError unfit) {
            return Optional.empty();
        }
    }
}
