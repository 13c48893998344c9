package io.millrace.compute.fold;

import io.millrace.compute.files.FileCopies;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.duckdb.DuckDbSession;
import io.millrace.mashup.json.JsonArray;
import io.millrace.mashup.json.JsonShape;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Origin;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableExecutor;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Has DuckDB read a large JSON array in place. Json.Document has already found the type of every value in it. */
public record JsonScans(PlanFolder folder, FoldContext context) {
    private static final int USE_NULL = 2;
    private static final int PARTS_IN_A_PIECE = 4;

    /** The array of which a table has a row for each item. */
    static Optional<JsonArray> arrayOf(TableValue node) {
        Origin call = node.origin();
        Lazy list = call == null
                ? null
                : switch (call.function()) {
                    case "Table.FromList" ->
                        Origin.of(call.argument(1), "Splitter.SplitByNothing").isPresent() ? call.argument(0) : null;
                    case "Table.FromRecords" -> call.argument(0);
                    case "Table.FromColumns" -> onlyItemOf(call.argument(0));
                    default -> null;
                };
        return list instanceof JsonArray array && array.count() > 0 ? Optional.of(array) : Optional.empty();
    }

    private static @Nullable Lazy onlyItemOf(Value value) {
        return value instanceof ListValue list && list.isIndexed() && list.count() == 1
                ? Lazy.attempt(Objects.requireNonNull(list.find(0)))
                : null;
    }

    /** How much JSON lies behind a table: its array, or those of the one record from which it is made. */
    public static long bytesOf(TableValue node) {
        return arrayOf(node)
                .map(array -> array.span().bytes())
                .or(() -> Origin.of(node, "Table.FromRecords")
                        .map(call -> onlyItemOf(call.argument(0)))
                        .map(JsonScans::bytesIn))
                .orElse(0L);
    }

    /** Only fields that are at hand count, so nothing is evaluated. */
    private static long bytesIn(Lazy cell) {
        return cell instanceof JsonArray array
                ? array.span().bytes()
                : cell instanceof RecordValue record
                        ? record.toMap().values().stream()
                                .mapToLong(JsonScans::bytesIn)
                                .sum()
                        : 0;
    }

    /** Whether a table is a document's outer record as one row, as the editor makes it. */
    static boolean isDocument(TableValue plan) {
        TableValue source = Plans.nodesOf(plan).get(0);
        return arrayOf(source).isEmpty()
                && bytesOf(source) > 0
                && Plans.nodesOf(plan).stream()
                        .skip(1)
                        .allMatch(node -> node.inputs().size() == 1
                                && Origin.of(node, "Table.ExpandListColumn").isEmpty());
    }

    Relation table(TableValue node, Demand demand) {
        JsonArray array = arrayOf(node).orElseThrow();
        Optional<Origin> records = Origin.of(node, "Table.FromRecords");
        if (records.isEmpty()) {
            if (node.columns().size() != 1) {
                throw Unfoldable.because("it makes several columns of each item");
            }
            return items(array, demand, 0);
        }
        List<String> names = demand.columns().stream().map(node.columns()::name).toList();
        JsonShape shape = array.shapeOfItems();
        boolean mayLack = records.get().argument(2) instanceof NumberValue missing && missing.doubleValue() == USE_NULL;
        for (String name : names) {
            if (shape.hasNulls() || !shape.kinds().equals(Set.of(Kind.RECORD)) || !(mayLack || shape.alwaysHas(name))) {
                throw Unfoldable.because("an item is no record with the field '" + name + "'");
            }
        }
        context.nestedValues.want(names);
        Relation rows = scan(array, demand);
        Scalar items = Scalar.nested(Algebra.field(rows.base(), 0), shape);
        return rows.mapped(
                demand,
                column -> context.nestedValues.field(
                        context, items, node.columns().name(column)));
    }

    /** Table.ExpandListColumn of a table that {@link #isDocument}. */
    Relation expanded(TableValue document, int position, Demand demand) {
        List<Lazy[]> rows;
        try {
            rows = Evaluation.using(
                    TableExecutor.MASHUP, () -> document.rows().limit(2).toList());
        } catch (MError error) {
            throw Unfoldable.because("its input raises an error");
        }
        if (rows.size() != 1
                || !(Lazy.attempt(rows.get(0)[position]) instanceof JsonArray array)
                || array.count() == 0) {
            throw Unfoldable.because(Advice.NONE, "it expands no large array of a JSON file");
        }
        Relation items = items(array, demand, position);
        folder.leave(
                document,
                Unfoldable.because(Advice.NONE, "it works on the outer record of a JSON file, and SQL on its array"));
        return items.mapped(
                demand, column -> column == position ? items.carried(position) : context.constant(rows.get(0)[column]));
    }

    private Relation items(JsonArray array, Demand demand, int position) {
        Relation rows = scan(array, demand);
        return !demand.wants(position)
                ? rows
                : rows.with(
                        position,
                        context.nestedValues.scalar(
                                context,
                                array.shapeOfItems(),
                                "the array",
                                type -> context.sql.template("({0})", type, List.of(Algebra.field(rows.base(), 0)))));
    }

    private Relation scan(JsonArray array, Demand demand) {
        DuckDbSession session = new FileScans(folder, context).duckDb();
        Path file = session.requireTrusted(array.file().orElseThrow(() -> Unfoldable.because("its file has changed")));
        String type = context.nestedValues.typeOf(array.shapeOfItems());
        boolean numbered = context.needsKeys(demand);
        return context.scan(
                session.jsonArray(
                        String.valueOf(file.getFileName()),
                        filesOf(file, array.span(), !numbered && demand.loading() != Demand.Loading.FORBIDDEN, session),
                        type,
                        numbered),
                List.of(),
                demand);
    }

    /**
     * DuckDB reads each array on one thread, so a large one is copied in pieces.
     *
     * @param worthCutting false if only the first rows are needed, or if they are numbered, which takes one thread in any case
     */
    private static List<Path> filesOf(Path file, JsonArray.Span span, boolean worthCutting, DuckDbSession session) {
        List<JsonArray.Part> parts = span.parts();
        int cores = Runtime.getRuntime().availableProcessors();
        int pieces = !worthCutting || cores == 1
                ? 1
                : Math.min(parts.size(), Math.max(cores, parts.size() / PARTS_IN_A_PIECE));
        if (pieces == 1 && span.isWholeFile()) {
            return List.of(file);
        }
        return IntStream.range(0, pieces)
                .mapToObj(piece -> {
                    JsonArray.Part first = parts.get(piece * parts.size() / pieces);
                    JsonArray.Part last = parts.get((piece + 1) * parts.size() / pieces - 1);
                    return FileCopies.part(
                            file,
                            first.start(),
                            last.start() + last.bytes() - first.start(),
                            "[",
                            "]",
                            session.temporaryFile("json"));
                })
                .toList();
    }
}
