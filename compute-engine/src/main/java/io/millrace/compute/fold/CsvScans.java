package io.millrace.compute.fold;

import io.millrace.compute.files.ByteGrammar;
import io.millrace.compute.files.CsvGrammar;
import io.millrace.compute.files.CsvLayout;
import io.millrace.compute.files.FileCopies;
import io.millrace.compute.files.FileGuard;
import io.millrace.compute.scalar.Casts;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.duckdb.DuckDbSession;
import io.millrace.mashup.csv.CsvOptions;
import io.millrace.mashup.csv.CsvTable;
import io.millrace.mashup.library.ExtraValues;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB read CSV files. It first reads them in place and in their columns' types, while a guard checks them. If one is not
 * so plain, it reads text, which later steps convert, and a file that is not regular CSV goes through a copy that is.
 */
record CsvScans(PlanFolder folder, FoldContext context) {
    private static final int MOST_COLUMNS = 1_000;

    /**
     * If the first hidden column is demanded, the node stands for all the files that {@link CombinedFiles} has found alike.
     *
     * @param conversion the step that follows; what it converts is read in its type where a sample allows
     */
    Relation scan(TableValue node, @Nullable ConvertColumns conversion, Demand demand) {
        DuckDbSession session = new FileScans(folder, context).duckDb();
        CsvSource source = CsvSource.of(node).orElseThrow();
        int width = node.columns().size();
        if (width > MOST_COLUMNS || width == 0) {
            throw Unfoldable.because("SQL reads only files of 1 to 1,000 columns");
        }
        List<CsvTable> documents = demand.wants(NestedColumns.hidden(0))
                ? Objects.requireNonNull(context.filesAlike.get(source.csv()))
                : List.of(source.csv());
        CsvOptions options = source.csv().options();
        Optional<Character> delimiter = options.delimiter().filter(c -> c == '\t' || ",;|".indexOf(c) >= 0);
        List<Optional<Path>> inPlace = documents.stream()
                .map(csv -> fileOf(csv, source.skipped(), delimiter.isPresent()))
                .toList();
        boolean crlf = inPlace.get(0).map(CsvScans::hasCrlf).orElse(false);
        Function<List<ColumnType>, CsvLayout> layoutOf =
                types -> new CsvLayout(delimiter.orElse(','), source.header(), crlf, options.quotedLineBreaks(), types);
        List<TableValue> nodes = Stream.concat(Plans.nodesOf(node).stream(), Stream.ofNullable(conversion))
                .toList();
        nodes.forEach(folder::absorb);

        // Where errors are caught, the file is expected to hold some.
        CsvLayout layout = layoutOf.apply(typesOf(node, context.scalars.tracksErrors() ? null : conversion, demand));
        List<Path> files = inPlace.stream().flatMap(Optional::stream).toList();
        if (files.size() < documents.size() || !guarded(source.csv(), files, layout)) {
            layout = layoutOf.apply(Collections.nCopies(width, ColumnType.TEXT));
            files = regular(documents, inPlace, source.skipped(), layout, demand);
        }
        List<ColumnType> types = layout.types();
        List<StoredColumn> schema = IntStream.range(0, width)
                .mapToObj(i -> new StoredColumn(node.columns().name(i), types.get(i)))
                .toList();
        Relation scan = context.scan(
                session.csv(nameOf(source.csv()), files, layout, schema, context.needsKeys(demand)),
                Stream.concat(Demand.all(node).stream(), Stream.of(NestedColumns.hidden(0)))
                        .toList(),
                demand);
        return scan.mapped(
                demand,
                position -> scan.column(position).type() == ColumnType.DOUBLE
                        ? Scalar.parsed(scan.column(position).value())
                        : scan.column(position));
    }

    private static BinaryValue binaryOf(CsvTable csv) {
        return csv.binary().orElseThrow(() -> Unfoldable.because("its data is not in a file"));
    }

    private static String nameOf(CsvTable csv) {
        return FileScans.nameOf(binaryOf(csv));
    }

    /** The rows from a position on, as a file in UTF-8. Empty if only the mashup engine can find them. */
    private Optional<Path> fileOf(CsvTable csv, long skipped, boolean hasUsualDelimiter) {
        FileScans files = new FileScans(folder, context);
        files.duckDb().requireTrusted(FileScans.fileOf(binaryOf(csv)));
        if (!hasUsualDelimiter || (skipped > 0 && csv.options().extraValues() != ExtraValues.IGNORE)) {
            return Optional.empty();
        }
        Path file = files.inUtf8(binaryOf(csv), csv.options().codePage());
        return skipped == 0
                ? Optional.of(file)
                : FileCopies.startOfRow(file, skipped, csv.options().quotedLineBreaks()).stream()
                        .mapToObj(start -> FileCopies.part(
                                file, start, Long.MAX_VALUE, files.duckDb().temporaryFile("csv")))
                        .findFirst();
    }

    /** Has the files checked beside the statement, unless it is already known that one would fail. */
    private boolean guarded(CsvTable first, List<Path> files, CsvLayout layout) {
        if (folder.wasMisread(first)) {
            return false;
        }
        ByteGrammar grammar = CsvGrammar.of(layout);
        List<FileGuard> guards = files.stream()
                .map(file -> new FileGuard(file, String.valueOf(file.getFileName()), grammar))
                .toList();
        if (guards.get(0).faultAtStart().isPresent()) {
            return false;
        }
        guards.forEach(guard -> folder.guardOrRetry(guard, first));
        return true;
    }

    private List<Path> regular(
            List<CsvTable> documents, List<Optional<Path>> inPlace, long skipped, CsvLayout layout, Demand demand) {
        if (demand.loading() == Demand.Loading.FORBIDDEN) {
            throw Unfoldable.because(
                    Advice.NONE,
                    "only the first rows of " + nameOf(documents.get(0))
                            + " are needed, and SQL would need a copy of all");
        }
        ByteGrammar grammar = CsvGrammar.of(layout);
        DuckDbSession session = new FileScans(folder, context).duckDb();
        return IntStream.range(0, documents.size())
                .mapToObj(i -> inPlace.get(i)
                        .filter(file -> new FileGuard(file, "", grammar).fault().isEmpty())
                        .orElseGet(() -> FileCopies.regular(
                                documents.get(i).ownRows().skip(skipped),
                                layout,
                                nameOf(documents.get(i)),
                                session.temporaryFile("csv"))))
                .toList();
    }

    private static List<ColumnType> typesOf(TableValue node, @Nullable ConvertColumns conversion, Demand demand) {
        List<ColumnType> types =
                new ArrayList<>(Collections.nCopies(node.columns().size(), ColumnType.TEXT));
        if (conversion == null) {
            return types;
        }
        List<Lazy[]> sample = FileScans.sampleOf(node);
        for (ConvertColumns.Conversion each : conversion.conversions()) {
            int position = node.columns().positionOf(each.column());
            ColumnType type =
                    Casts.exactly(each.type()).filter(CsvGrammar::canRead).orElse(ColumnType.TEXT);
            boolean hasPoint = type == ColumnType.DOUBLE || type == ColumnType.DECIMAL;
            if (demand.wants(position)
                    && type != ColumnType.TEXT
                    && (!hasPoint || conversion.culture().decimalSeparator() == '.')) {
                Predicate<String> plain = CsvGrammar.spellings(type);
                boolean allPlain = sample.stream()
                        .allMatch(row -> row[position] instanceof TextValue text && plain.test(text.text()));
                types.set(position, allPlain ? type : ColumnType.TEXT);
            }
        }
        return types;
    }

    private static boolean hasCrlf(Path file) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            int c = in.read();
            while (c >= 0 && c != '\r' && c != '\n') {
                c = in.read();
            }
            return c == '\r';
        } catch (IOException e) {
            throw Unfoldable.gaveUp(file + " cannot be read", e);
        }
    }
}
