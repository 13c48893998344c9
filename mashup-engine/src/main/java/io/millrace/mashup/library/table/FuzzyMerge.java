package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.plan.JoinKind;
import io.millrace.mashup.plan.Merge;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A merge by similar text. Rows come in the left table's order, each with its best matches first. */
final class FuzzyMerge {
    private record Match(Lazy[] left, List<Lazy[]> right) {}

    private final Merge sides;
    private final RecordValue options;

    FuzzyMerge(Args args, JoinKind kind, RecordValue options) {
        this.sides = new Merge(args.table(0), args.names(1), args.table(2), args.names(3), kind, Map.of());
        this.options = options;
    }

    private Columns rightColumns() {
        return FuzzyFunctions.withSimilarity(sides.right().columns(), options);
    }

    TableValue nested(String name) {
        return TableValue.computed(
                List.of(sides.left(), sides.right()),
                () -> sides.leftColumns().plus(name, rightColumns().tableType()),
                columns -> {
                    int[] left = IntStream.range(0, columns.size() - 1).toArray();
                    Columns right = rightColumns();
                    return matches()
                            .map(match ->
                                    DerivedTable.picking(match.left(), left, TableValue.of(right, match.right())));
                });
    }

    TableValue flat() {
        String nested = UUID.randomUUID().toString();
        TableValue joined = nested(nested);
        Lazy expanded = Lazy.of(() -> {
            List<String> names = rightColumns().names().list();
            return new Expand(joined, nested, names, names);
        });
        return TableValue.computed(
                joined.inputs(),
                () -> expanded.force().asTable().columns(),
                columns -> expanded.force().asTable().ownRows());
    }

    private Cursor<Match> matches() {
        List<Lazy[]> right = sides.right().rows().toList();
        int[] rightKey = sides.rightPositions();
        int[] leftKey = sides.leftPositions();
        FuzzyIndex index = new FuzzyIndex(options);
        right.forEach(row -> index.add(FuzzyIndex.key(row, rightKey)));
        Value limit = options.getOrNull("NumberOfMatches");
        long most = limit.isNull() ? Long.MAX_VALUE : Args.count(limit);
        int[] all = IntStream.range(0, sides.right().columns().size()).toArray();
        int width = rightColumns().size();
        BiFunction<Integer, Value, Lazy[]> scored =
                (entry, score) -> Arrays.copyOf(DerivedTable.picking(right.get(entry), all, score), width);
        Map<List<String>, List<FuzzyIndex.Hit>> known = new HashMap<>();
        BitSet matched = new BitSet();
        JoinKind kind = sides.kind();
        return sides.left()
                .rows()
                .flatMap(row -> {
                    List<FuzzyIndex.Hit> hits = known.computeIfAbsent(
                            FuzzyIndex.key(row, leftKey),
                            key -> index.find(key).stream().limit(most).toList());
                    hits.forEach(hit -> matched.set(hit.entry()));
                    if (!hits.isEmpty() && kind.pairsMatches()) {
                        return Cursor.of(List.of(new Match(
                                row,
                                hits.stream()
                                        .map(hit -> scored.apply(hit.entry(), FuzzyFunctions.score(hit.similarity())))
                                        .toList())));
                    }
                    return Cursor.<Match>of(
                            kind.keepsLeftAlone(!hits.isEmpty()) ? List.of(new Match(row, List.of())) : List.of());
                })
                .then(() -> {
                    List<Lazy[]> alone = IntStream.range(0, right.size())
                            .filter(entry -> kind.keepsRightAlone(matched.get(entry)))
                            .mapToObj(entry -> scored.apply(entry, Value.NULL))
                            .toList();
                    Lazy[] nulls = Merge.nulls(sides.left().columns().size());
                    return alone.isEmpty() ? Cursor.empty() : Cursor.of(List.of(new Match(nulls, alone)));
                });
    }
}
