package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.OptionNames;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.JoinKind;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Declares the merges by similar text, and groups by it. */
final class FuzzyFunctions {
    private static final String[] GROUP_OPTIONS = {
        "Culture", "IgnoreCase", "IgnoreSpace", "SimilarityColumnName", "Threshold", "TransformationTable"
    };
    private static final String[] JOIN_OPTIONS = Stream.concat(
                    Stream.of("ConcurrentRequests", "NumberOfMatches"), Stream.of(GROUP_OPTIONS))
            .toArray(String[]::new);
    private static final String TABLES = "(table1 as table, key1 as any, table2 as table, key2 as any, ";
    private static final String JOIN =
            "optional joinKind as nullable number, optional joinOptions as nullable record) as table";

    /** The spelling that stands for a key, and how like it the key is. */
    private record Cluster(List<String> representative, double similarity) {}

    private FuzzyFunctions() {}

    static void declare(Library library) {
        library.function("Table.FuzzyJoin" + TABLES + JOIN, args -> {
            OptionNames.check(args.options(5), JOIN_OPTIONS);
            return new FuzzyMerge(args, JoinKind.of(args.get(4), JoinKind.INNER), args.options(5)).flat();
        });
        library.function("Table.FuzzyNestedJoin" + TABLES + "newColumnName as text, " + JOIN, args -> {
            OptionNames.check(args.options(6), JOIN_OPTIONS);
            return new FuzzyMerge(args, JoinKind.of(args.get(5), JoinKind.LEFT_OUTER), args.options(6))
                    .nested(args.text(4));
        });
        library.function(
                "Table.AddFuzzyClusterColumn(table as table, columnName as text, newColumnName as text, optional options as nullable record) as table",
                FuzzyFunctions::addCluster);
        library.function(
                "Table.FuzzyGroup(table as table, key as any, aggregatedColumns as list, optional options as nullable record) as table",
                FuzzyFunctions::group);
    }

    /** The columns, and one for the similarity if the options ask for it. */
    static Columns withSimilarity(Columns columns, RecordValue options) {
        Value name = options.getOrNull("SimilarityColumnName");
        return name.isNull() ? columns : columns.plus(name.asText(), TypeValue.NUMBER.nullable());
    }

    static Value score(double similarity) {
        return NumberValue.of(Math.round(similarity * 100) / 100.0);
    }

    private static Value addCluster(Args args) {
        RecordValue options = args.options(3);
        OptionNames.check(options, GROUP_OPTIONS);
        return new DerivedTable(
                args.table(0),
                columns -> withSimilarity(columns.plus(args.text(2), TypeValue.TEXT.nullable()), options),
                self -> {
                    int[] key = self.input().columns().positionsOf(args.names(1));
                    int[] all =
                            IntStream.range(0, self.input().columns().size()).toArray();
                    List<Lazy[]> rows = self.input().rows().toList();
                    Map<List<String>, Cluster> clusters = clusters(rows, key, options);
                    return Cursor.<Lazy[]>of(rows).map(row -> {
                        Cluster cluster = clusters.get(FuzzyIndex.key(row, key));
                        Lazy[] longest = cluster == null
                                ? DerivedTable.picking(row, all, Value.NULL, Value.NULL)
                                : DerivedTable.picking(
                                        row,
                                        all,
                                        TextValue.of(cluster.representative().get(0)),
                                        score(cluster.similarity()));
                        return Arrays.copyOf(longest, self.columns().size());
                    });
                });
    }

    private static Value group(Args args) {
        RecordValue options = args.options(3);
        OptionNames.check(options, GROUP_OPTIONS);
        List<Group.Aggregate> aggregates = Group.Aggregate.listed(args.list(2));
        TableValue shape = new Group(args.table(0), args.get(1), aggregates, false, null);
        return new DerivedTable(args.table(0), columns -> shape.columns(), self -> {
            int[] key = self.input().columns().positionsOf(args.names(1));
            Columns nested = withSimilarity(self.input().columns(), options);
            int[] all = IntStream.range(0, self.input().columns().size()).toArray();
            List<Lazy[]> rows = self.input().rows().toList();
            Map<List<String>, Cluster> clusters = clusters(rows, key, options);
            Map<ValueKey, List<Lazy[]>> groups = new LinkedHashMap<>();
            for (Lazy[] row : rows) {
                Cluster cluster = clusters.get(FuzzyIndex.key(row, key));
                ValueKey label = cluster == null
                        ? ValueKey.of(row, key)
                        : new ValueKey(cluster.representative().stream()
                                .map(TextValue::of)
                                .toArray(Value[]::new));
                Lazy[] scored =
                        DerivedTable.picking(row, all, cluster == null ? Value.NULL : score(cluster.similarity()));
                groups.computeIfAbsent(label, unused -> new ArrayList<>()).add(Arrays.copyOf(scored, nested.size()));
            }
            return Cursor.<Map.Entry<ValueKey, List<Lazy[]>>>of(groups.entrySet())
                    .map(group -> {
                        TableValue members = TableValue.of(nested, group.getValue());
                        return Stream.<Lazy>concat(
                                        IntStream.range(0, key.length).mapToObj(group.getKey()::get),
                                        aggregates.stream()
                                                .map(each -> self.cell(
                                                        () -> each.function().invoke(members))))
                                .toArray(Lazy[]::new);
                    });
        });
    }

    /** The commonest spellings found the clusters, and each other one joins the cluster that it is most like. */
    private static Map<List<String>, Cluster> clusters(List<Lazy[]> rows, int[] key, RecordValue options) {
        Map<List<String>, Integer> counts = new LinkedHashMap<>();
        rows.forEach(row -> counts.merge(FuzzyIndex.key(row, key), 1, Integer::sum));
        counts.remove(List.<String>of());
        FuzzyIndex index = new FuzzyIndex(options);
        List<List<String>> founders = new ArrayList<>();
        Map<List<String>, Cluster> clusters = new HashMap<>();
        counts.entrySet().stream()
                .sorted(Map.Entry.<List<String>, Integer>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .forEachOrdered(spelling -> {
                    List<FuzzyIndex.Hit> hits = index.find(spelling);
                    if (hits.isEmpty()) {
                        index.add(spelling);
                        founders.add(spelling);
                        clusters.put(spelling, new Cluster(spelling, 1));
                    } else {
                        FuzzyIndex.Hit best = hits.get(0);
                        clusters.put(spelling, new Cluster(founders.get(best.entry()), best.similarity()));
                    }
                });
        return clusters;
    }
}
