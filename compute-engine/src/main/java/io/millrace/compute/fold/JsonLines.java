package io.millrace.compute.fold;

import io.millrace.compute.files.FileGuard;
import io.millrace.compute.files.JsonLinesGrammar;
import io.millrace.compute.formula.Formula;
import io.millrace.compute.formula.FormulaReader;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.duckdb.DuckDbSession;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Origin;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Has DuckDB read a file of JSON Lines in place, where M lists its lines, parses each and expands the records. */
public record JsonLines(PlanFolder folder, FoldContext context) {
    private static final int MOST_FIELDS = 100;

    /** The call of Lines.FromBinary whose lines are a table's only column. */
    public static Optional<Origin> linesOf(TableValue node) {
        return Origin.of(node, "Table.FromColumns")
                .map(call -> call.argument(0).asList().cursor().limit(2).toList())
                .filter(lists -> lists.size() == 1)
                .flatMap(lists -> Lazy.attempt(lists.get(0)) instanceof Value list
                        ? Origin.of(list, "Lines.FromBinary")
                        : Optional.empty());
    }

    Relation scan(TableValue node, Origin expansion, Demand demand) {
        if (!(expansion.argument(0) instanceof TransformColumns parsed)
                || parsed.columns().size() != 1
                || parsed.operations().size() != 1
                || !FormulaReader.read(parsed.operations().get(0).function())
                        .equals(new Formula.Call("Json.Document", List.of(new Formula.Argument())))) {
            throw Unfoldable.because(Advice.COLUMN_FOR_EACH_FIELD, "SQL has no records, but for those of a JSON file");
        }
        TableValue source =
                parsed.input() instanceof Filter filter && dropsBlankLines(filter) ? filter.input() : parsed.input();
        Origin lines = linesOf(source)
                .filter(call -> (call.argument(1).isNull() || call.argument(1).asInt() == 0)
                        && !call.argument(2).holds())
                .orElseThrow(() -> Unfoldable.because(
                        Advice.COLUMN_FOR_EACH_FIELD, "SQL has no records, but for those of a JSON file"));
        FileScans files = new FileScans(folder, context);
        BinaryValue binary = lines.argument(0).asBinary();
        Path file = files.inUtf8(
                binary,
                lines.argument(3).isNull()
                        ? FileScans.UTF_8_PAGE
                        : lines.argument(3).asInt());
        List<StoredColumn> fields = fieldsOf(parsed);
        FileGuard guard = new FileGuard(
                file, FileScans.nameOf(binary), JsonLinesGrammar.of(fields, parsed.input() instanceof Filter));
        guard.verifyStart();
        folder.guard(
                guard,
                Stream.of(source, parsed.input(), parsed, node).distinct().toList());

        List<Integer> all = IntStream.range(0, fields.size()).boxed().toList();
        Relation scan = context.scan(
                files.duckDb().jsonLines(file, fields, context.needsKeys(demand)),
                all,
                demand.of(IntStream.range(0, fields.size())));
        List<String> wanted = expansion.argument(2).asList().texts();
        List<String> present = fields.stream().map(StoredColumn::name).toList();
        return scan.mapped(demand, position -> {
            int field = present.indexOf(wanted.get(position));
            if (field < 0) {
                return context.scalars.nothing();
            }
            return fields.get(field).type() == ColumnType.DOUBLE
                    ? Scalar.parsed(scan.column(field).value())
                    : scan.column(field);
        });
    }

    private static boolean dropsBlankLines(Filter filter) {
        Formula line = new Formula.Column(filter.columns().name(0));
        return FormulaReader.read(filter.condition()) instanceof Formula.Binary test
                && test.operator() == BinaryOp.NOT_EQUAL
                && List.of(line, new Formula.Call("Text.Trim", List.of(line))).contains(test.left())
                && test.right() instanceof Formula.Constant constant
                && constant.value() instanceof TextValue text
                && text.text().isEmpty();
    }

    /** The fields of the first lines. The guard finds any line that has others. */
    private static List<StoredColumn> fieldsOf(TableValue records) {
        Map<String, Kind> kinds = new LinkedHashMap<>();
        for (Lazy[] row : FileScans.sampleOf(records)) {
            if (!(Lazy.attempt(row[0]) instanceof RecordValue record)) {
                throw Unfoldable.because("a line is not a JSON object");
            }
            record.names()
                    .list()
                    .forEach(name -> kinds.merge(
                            name, record.get(name).kind(), (known, kind) -> known == Kind.NULL ? kind : known));
        }
        List<StoredColumn> fields = kinds.entrySet().stream()
                .map(field -> new StoredColumn(
                        field.getKey(),
                        switch (field.getValue()) {
                            case NULL, TEXT -> ColumnType.TEXT;
                            case NUMBER -> ColumnType.DOUBLE;
                            case LOGICAL -> ColumnType.BOOLEAN;
                            default ->
                                throw Unfoldable.because(
                                        Advice.EXPAND_AT_ONCE,
                                        "the field '" + field.getKey() + "' holds nested values, which SQL lacks");
                        }))
                .toList();
        if (fields.isEmpty() || fields.size() > MOST_FIELDS || !DuckDbSession.canName(fields)) {
            throw Unfoldable.because(
                    "SQL reads JSON Lines of 1 to " + MOST_FIELDS + " fields whose names differ in more than case");
        }
        return fields;
    }
}
