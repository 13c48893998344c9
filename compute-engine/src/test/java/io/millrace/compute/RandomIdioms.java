package io.millrace.compute;

import io.millrace.compute.RandomData.Column;
import io.millrace.compute.RandomData.Sort;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** The steps of a {@link RandomPipeline} that analysts write for window functions, for lists and for what SQL lacks. */
final class RandomIdioms {
    static final String WITHOUT_BLANK_ROWS =
            "Table.SelectRows(%s, each not List.IsEmpty(List.RemoveMatchingItems(Record.FieldValues(_), {\"\", null})))";

    private final RandomPipeline pipeline;
    private final Random random;
    private final RandomData data;

    RandomIdioms(RandomPipeline pipeline, Random random) {
        this.pipeline = pipeline;
        this.random = random;
        this.data = new RandomData(random);
    }

    List<Runnable> kinds() {
        return List.of(this::withinGroups, this::acrossRows, this::rowByRow);
    }

    private String criteria() {
        return pipeline.some(2).stream()
                .map(key -> "{\"" + key.name() + "\", Order." + (random.nextBoolean() ? "Ascending}" : "Descending}"))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private String anyColumn() {
        return data.oneOf(pipeline.columns()).name();
    }

    private void withinGroups() {
        data.oneOf(List.<Runnable>of(
                        () -> expandTables(false),
                        () -> expandTables(false),
                        () -> expandTables(true),
                        this::expandRecords,
                        this::aggregateInOrder,
                        this::aggregateSome))
                .run();
    }

    private void acrossRows() {
        data.oneOf(List.<Runnable>of(this::rank, this::fromTheEnd, this::reachOtherRows))
                .run();
    }

    private void rowByRow() {
        data.oneOf(List.<Runnable>of(this::splitIntoRows, this::removeBlankRows, this::withoutTwin))
                .run();
    }

    private String stepsOfGroup() {
        String rows = "group";
        for (int count = random.nextInt(3); count > 0; count--) {
            rows = data.oneOf(List.of(
                            "Table.Sort(#, " + criteria() + ")",
                            "Table.FirstN(#, 2)",
                            "Table.Skip(#, 1)",
                            "Table.LastN(#, 2)",
                            "Table.MaxN(#, " + criteria() + ", 2)",
                            "Table.MinN(#, " + criteria() + ", 2)",
                            "(let rows = #, top = List.Max(rows[%1$s]) in Table.SelectRows(rows, (row) => row[%1$s] = top))"
                                    .formatted(pipeline.one(Sort.WHOLE).name()),
                            "Table.FillDown(#, {\"" + anyColumn() + "\"})",
                            "Table.SelectRows(#, (row) => row[" + anyColumn() + "] <> null)"))
                    .replace("#", rows);
        }
        return rows;
    }

    /** @param combines whether Table.Combine takes the place of the expansion */
    private void expandTables(boolean combines) {
        List<Column> columns = pipeline.columns();
        String numbered = data.oneOf(List.of(
                        "Table.AddIndexColumn(%s, \"number\", 1)",
                        "Table.AddRankColumn(%s, \"number\", " + criteria() + ")",
                        "(let own = %s in Table.AddColumn(own, \"number\", (row) => Table.RowCount(own) - List.NonNullCount(own["
                                + anyColumn() + "])))"))
                .formatted(stepsOfGroup());
        Column taken = data.oneOf(pipeline.columns());
        List<Column> keys = pipeline.some(2);
        pipeline.restore(keys);
        String total =
                random.nextBoolean() ? "" : ", {\"" + pipeline.fresh(Sort.WHOLE).name() + "\", Table.RowCount}";
        String grouped = random.nextInt(3) > 0
                ? "Table.Group(@, %1$s, {{\"rows\", (group) => %2$s}%3$s})"
                : "Table.RemoveColumns(Table.AddColumn(Table.Group(@, %1$s, {{\"all\", each _}%3$s}), \"rows\", each let group = [all] in %2$s), \"all\")";
        if (combines) {
            pipeline.restore(columns);
            pipeline.regroupSeeingOrder(
                    "Table.RenameColumns(Table.Combine(%s[rows]), {\"number\", \"%s\"}, MissingField.Ignore)",
                    grouped.formatted(RandomPipeline.listOf(keys), numbered, total),
                    pipeline.fresh(Sort.WHOLE).name());
            return;
        }
        pipeline.regroupSeeingOrder(
                "Table.ExpandTableColumn(%s, \"rows\", {\"%s\", \"number\"}, %s)",
                grouped.formatted(RandomPipeline.listOf(keys), numbered, total),
                taken.name(),
                RandomPipeline.listOf(List.of(pipeline.fresh(taken.sort()), pipeline.fresh(Sort.WHOLE))));
    }

    private void expandRecords() {
        String picked = data.oneOf(List.of(
                        "Table.Max(%s, " + criteria() + ")",
                        "Table.Min(%s, " + criteria() + ")",
                        "Table.First(%s)",
                        "Table.Last(%s)"))
                .formatted(stepsOfGroup());
        Column taken = data.oneOf(pipeline.columns());
        List<Column> keys = pipeline.some(2);
        pipeline.restore(keys);
        pipeline.regroupSeeingOrder(
                "Table.ExpandRecordColumn(Table.Group(@, %s, {\"row\", (group) => %s}), \"row\", {\"%s\"}, {\"%s\"})",
                RandomPipeline.listOf(keys),
                picked,
                taken.name(),
                pipeline.fresh(taken.sort()).name());
    }

    private void aggregateInOrder() {
        String joined = data.oneOf(List.of("[%s]", "List.Distinct([%s])", "List.Sort([%s])"))
                .formatted(pipeline.one(Sort.TEXT).name());
        String quantile = data.oneOf(List.of("List.Median([%s])", "List.Percentile([%s], 0.3)"))
                .formatted(pipeline.one(random.nextBoolean() ? Sort.NUMBER : Sort.WHOLE)
                        .name());
        Column taken = data.oneOf(pipeline.columns());
        String picked = data.oneOf(
                        List.of("List.First([%s])", "List.Last([%s])", "Table.Max(_, " + criteria() + ")[%s]"))
                .formatted(taken.name());
        List<Column> keys = pipeline.some(2);
        pipeline.restore(keys);
        pipeline.regroupSeeingOrder(
                "Table.Group(@, %s, {{\"%s\", each Text.Combine(%s, \"-\")}, {\"%s\", each %s}, {\"%s\", each %s}})",
                RandomPipeline.listOf(keys),
                pipeline.fresh(Sort.TEXT).name(),
                joined,
                pipeline.fresh(Sort.NUMBER).name(),
                quantile,
                pipeline.fresh(taken.sort()).name(),
                picked);
    }

    private void aggregateSome() {
        String tested = pipeline.one(Sort.WHOLE).name();
        Column taken = data.oneOf(pipeline.columns());
        String some = "Table.SelectRows(_, each [%s] > 1 or [%s] = null)".formatted(tested, anyColumn());
        String count = data.oneOf(List.of(
                "Table.RowCount(" + some + ")",
                "Table.RowCount(Table.Distinct(_))",
                "List.NonNullCount(" + some + "[" + taken.name() + "])",
                "List.Count(List.Select([" + tested + "], each _ < 3))"));
        List<Column> keys = pipeline.some(2);
        pipeline.restore(keys);
        pipeline.regroupSeeingOrder(
                "Table.Group(@, %s, {{\"%s\", each %s}, {\"%s\", each List.Max(%s[%s])}})",
                RandomPipeline.listOf(keys),
                pipeline.fresh(Sort.WHOLE).name(),
                count,
                pipeline.fresh(Sort.WHOLE).name(),
                some,
                tested);
    }

    private void rank() {
        String criteria = criteria();
        pipeline.seeingOrder(
                "Table.AddRankColumn(@, \"%s\", %s, [RankKind = %d])",
                pipeline.fresh(Sort.WHOLE).name(), criteria, random.nextInt(3));
    }

    private void fromTheEnd() {
        pipeline.seeingOrder(
                data.oneOf(List.of(
                        "Table.LastN(@, %d)", "Table.RemoveLastN(@, %d)", "Table.Skip(Table.ReverseRows(@), %d)")),
                random.nextInt(4));
    }

    private void reachOtherRows() {
        boolean total = random.nextInt(3) == 0;
        Column read =
                total ? pipeline.one(random.nextBoolean() ? Sort.WHOLE : Sort.NUMBER) : data.oneOf(pipeline.columns());
        String formula = total
                ? data.oneOf(List.of("List.Sum(List.FirstN(I[%s], [at]))", "List.Sum(List.Range(I[%s], 0, [at]))"))
                : data.oneOf(List.of(
                        "try I{[at] - 2}[%s] otherwise null",
                        "I[%s]{[at] + 1}?", "if [at] < 2 then null else I{[at] - 2}[%s]"));
        pipeline.seeingOrder(
                "let I = Table.AddIndexColumn(@, \"at\", %d) in Table.RemoveColumns(Table.AddColumn(I, \"%s\", each %s), \"at\")",
                random.nextInt(2), pipeline.fresh(read.sort()).name(), formula.formatted(read.name()));
    }

    private void splitIntoRows() {
        String column = pipeline.one(Sort.TEXT).name();
        pipeline.add(
                "Table.ExpandListColumn(Table.TransformColumns(@, {\"%s\", %s}), \"%s\")",
                column,
                data.oneOf(List.of(
                        "Splitter.SplitTextByDelimiter(\"-\")",
                        "Splitter.SplitTextByDelimiter(\"b\", QuoteStyle.None)",
                        "each Text.Split(_ ?? \"\", \"-\")")),
                column);
    }

    private void removeBlankRows() {
        List<Column> kept = pipeline.some(2);
        pipeline.restore(kept);
        pipeline.add(WITHOUT_BLANK_ROWS.formatted("Table.SelectColumns(@, %s)"), RandomPipeline.listOf(kept));
    }

    private void withoutTwin() {
        Column read = data.oneOf(pipeline.columns());
        String other = anyColumn();
        if (random.nextInt(3) == 0) {
            pipeline.add("Table.SelectRows(@, each List.NonNullCount({[%s], [%s]}) > 0)", read.name(), other);
        } else if (random.nextBoolean()) {
            pipeline.add("Table.TransformColumns(@, {\"%s\", each List.First({_})})", read.name());
        } else {
            pipeline.add(
                    "Table.AddColumn(@, \"%s\", each List.Last(List.RemoveNulls({[%s]})))",
                    pipeline.fresh(read.sort()).name(), read.name());
        }
    }
}
