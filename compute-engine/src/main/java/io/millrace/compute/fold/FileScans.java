package io.millrace.compute.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.duckdb.DuckDbSession;
import io.millrace.compute.targets.duckdb.ParquetFilesSql;
import io.millrace.mashup.library.text.TextEncodings;
import io.millrace.mashup.parquet.ParquetFiles;
import io.millrace.mashup.parquet.ParquetTable;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TableExecutor;
import io.millrace.mashup.value.TableValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Has DuckDB read CSV and Parquet files in place. */
record FileScans(PlanFolder folder, FoldContext context) {
    private static final int SAMPLE_ROWS = 200;

    static final int UTF_8_PAGE = 65001;

    DuckDbSession duckDb() {
        if (context.session instanceof DuckDbSession session) {
            return session;
        }
        throw Unfoldable.because(
                Advice.NONE,
                context.sql.dialect().title()
                        + " reads no source files, so the mashup engine reads and converts this one");
    }

    static Path fileOf(BinaryValue binary) {
        return binary.file().orElseThrow(() -> Unfoldable.because("its data is not in a file"));
    }

    static String nameOf(BinaryValue binary) {
        return String.valueOf(fileOf(binary).getFileName());
    }

    static List<Lazy[]> sampleOf(TableValue node) {
        return Evaluation.using(
                TableExecutor.MASHUP, () -> node.rows().limit(SAMPLE_ROWS).toList());
    }

    /** The file itself, or a copy of it in the one encoding that DuckDB reads as M does. */
    Path inUtf8(BinaryValue binary, int codePage) {
        Path file = duckDb().requireTrusted(fileOf(binary));
        try (InputStream start = Files.newInputStream(file)) {
            Charset marked = TextEncodings.marked(start.readNBytes(4));
            if (marked == null ? codePage == UTF_8_PAGE : marked.equals(UTF_8)) {
                return file;
            }
            Path copy = duckDb().temporaryFile("csv");
            try (Reader in = TextEncodings.reader(binary, NumberValue.of(codePage));
                    Writer out = Files.newBufferedWriter(copy)) {
                in.transferTo(out);
            }
            return copy;
        } catch (IOException e) {
            throw Unfoldable.gaveUp(file.getFileName() + " cannot be copied as UTF-8", e);
        }
    }

    Relation parquet(ParquetTable node, Demand demand) {
        DuckDbSession session = duckDb();
        Path file = session.requireTrusted(fileOf(node.binary()));
        List<StoredColumn> schema = node.flatSchema()
                .orElseThrow(() -> Unfoldable.because(
                        Advice.EXPAND_AT_ONCE, "the file has nested columns, or types that SQL would change"));
        Relation scan = context.scan(
                session.parquet(String.valueOf(file.getFileName()), schema, List.of(file)),
                List.copyOf(Demand.all(node)),
                demand);
        return foreign(scan);
    }

    Relation parquetFiles(ParquetFiles node, Demand demand) {
        List<Integer> positions = List.copyOf(demand.columns());
        SqlTable table = new ParquetFilesSql(
                        duckDb(), positions.stream().map(node.fields()::get).toList())
                .of(node);
        Relation scan = context.scan(
                table,
                positions,
                hasDeleted(node) && demand.order() != Demand.Order.NONE ? demand.in(Demand.Order.KEYS) : demand);
        return foreign(scan);
    }

    /** Deleted rows are left out by a join, which keeps no order by itself. */
    private static boolean hasDeleted(TableValue node) {
        return node instanceof ParquetFiles table && table.parts().stream().anyMatch(ParquetFiles.Part::hasDeleted);
    }

    private Relation foreign(Relation scan) {
        Map<Integer, Scalar> columns = new TreeMap<>();
        scan.columns().forEach((position, column) -> columns.put(position, context.scalars.foreign(column)));
        return scan.with(columns);
    }

    public static final class Rules implements FoldRule.Family {
        @Override
        public List<FoldRule> rules() {
            FoldRule files = FoldRule.ofNode(
                            ParquetFiles.class,
                            (folder, context, node, demand) ->
                                    new FileScans(folder, context).parquetFiles(node, demand))
                    .reading();
            return List.of(
                    new FoldRule("", FileScans::hasDeleted, files.translation(), Set.of(), false),
                    files,
                    FoldRule.ofNode(ParquetTable.class, FileScans::new, FileScans::parquet)
                            .reading(),
                    new FoldRule(
                            "",
                            node -> CsvSource.of(node).isPresent(),
                            (folder, context, node, demand) -> new CsvScans(folder, context).scan(node, null, demand),
                            Set.of(),
                            true));
        }
    }
}
