package io.millrace.compute.targets.duckdb;

import io.millrace.compute.spool.ColumnShape;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.TextRecipe;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.ValueCodec;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * An M function that one statement calls for each row, as millrace_m(id, cells...). Cells go both ways as text, since only the
 * results show their type. DuckDB's threads hand the rows to evaluations that the entity started, which have its stack, its
 * cancellation and its account with the sources.
 */
public final class MFunction implements AutoCloseable {
    /** Starts each result that is neither null nor {@link TextRecipe#ERROR}. */
    public static final String VALUE = "=";

    private static final int ROWS_IN_A_TASK = 512;
    private static final Map<Long, MFunction> OPEN = new ConcurrentHashMap<>();
    private static final AtomicLong IDS = new AtomicLong();
    private static final Runnable END = () -> {};

    private final long id = IDS.incrementAndGet();
    private final int workers = Runtime.getRuntime().availableProcessors();
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final List<ColumnType> parameters;
    private final Function<Value[], Value> body;
    private final AtomicReference<@Nullable Kind> kind = new AtomicReference<>();
    private volatile boolean hasFractions;
    private volatile boolean hasLongDigits;
    private volatile @Nullable List<Value> failedFor;
    private volatile @Nullable Unfoldable refusal;

    /** Call it on the entity's thread. */
    public MFunction(List<ColumnType> parameters, Function<Value[], Value> body) {
        this.parameters = parameters;
        this.body = body;
        Cancellation cancellation = Evaluation.cancellation();
        for (int i = 0; i < workers; i++) {
            Thread worker = new Thread(() -> Evaluation.run(cancellation, this::work), "m-function");
            worker.setDaemon(true);
            worker.start();
        }
        OPEN.put(id, this);
    }

    static void register(Connection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction();
                DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
            function.withName("millrace_m")
                    .withParameter(Long.class)
                    .withVarArgs(text)
                    .withReturnType(String.class)
                    .withVolatile()
                    .withVectorizedFunction((chunk, out) -> {
                        if (chunk.rowCount() > 0) {
                            Objects.requireNonNull(OPEN.get(chunk.vector(0).getLong(0)))
                                    .apply(chunk, out);
                        }
                    })
                    .register(connection);
        }
    }

    public static boolean takes(ColumnType type) {
        return !EnumSet.of(ColumnType.BINARY, ColumnType.DURATION, ColumnType.DATETIMEZONE, ColumnType.WIDE_DECIMAL)
                .contains(type);
    }

    /** The call, with {0}, {1} and so on for its arguments. */
    public String template() {
        return IntStream.range(0, parameters.size())
                .mapToObj(i -> ", CAST({" + i + "} AS VARCHAR)")
                .collect(Collectors.joining("", "millrace_m(" + id, ")"));
    }

    /** The type of the results so far; null if all were null. */
    public @Nullable ColumnType type() {
        Kind found = kind.get();
        return found == null
                ? null
                : found == Kind.NUMBER && !hasFractions
                        ? ColumnType.INT64
                        : ColumnType.of(TypeValue.of(found)).orElseThrow();
    }

    public boolean hasErrors() {
        return failedFor != null;
    }

    /** The arguments of one call that raised an error. */
    public Optional<List<Value>> failedFor() {
        return Optional.ofNullable(failedFor);
    }

    /** Why this stopped its statement, if it did. */
    public Optional<Unfoldable> refusal() {
        return Optional.ofNullable(refusal);
    }

    private boolean work() {
        try {
            for (Runnable task = tasks.take(); !task.equals(END); task = tasks.take()) {
                task.run();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    private void apply(DuckDBDataChunkReader chunk, DuckDBWritableVector out) {
        int count = (int) chunk.rowCount();
        Value[][] rows = new Value[count][parameters.size()];
        for (int i = 0; i < parameters.size(); i++) {
            DuckDBReadableVector cells = chunk.vector(i + 1);
            for (int row = 0; row < count; row++) {
                rows[row][i] = cells.isNull(row) ? Value.NULL : parsed(cells.getString(row), parameters.get(i));
            }
        }
        @Nullable String[] results = new String[count];
        List<FutureTask<Boolean>> parts = new ArrayList<>();
        for (int start = 0; start < count; start += ROWS_IN_A_TASK) {
            int from = start;
            parts.add(new FutureTask<>(
                    () -> {
                        for (int row = from; row < Math.min(count, from + ROWS_IN_A_TASK); row++) {
                            results[row] = resultOf(rows[row]);
                        }
                    },
                    true));
        }
        tasks.addAll(parts);
        try {
            for (FutureTask<Boolean> part : parts) {
                part.get();
            }
        } catch (ExecutionException | InterruptedException e) {
            Unfoldable why =
                    e.getCause() instanceof Unfoldable unfit ? unfit : Unfoldable.gaveUp("its function met a limit", e);
            refusal = why;
            throw why;
        }
        out.setStrings(0, results);
    }

    private static Value parsed(String text, ColumnType type) {
        return switch (type) {
            case INT64 -> NumberValue.of(Long.parseLong(text));
            case DOUBLE ->
                NumberValue.of(
                        Double.parseDouble(text.replace("inf", "Infinity").replace("nan", "NaN")));
            case DECIMAL -> NumberValue.of(new BigDecimal(text));
            case BOOLEAN -> LogicalValue.of(text.equals("true"));
            case DATE -> DateValue.of(LocalDate.parse(text));
            case TIME -> TimeValue.of(LocalTime.parse(text));
            case DATETIME -> DateTimeValue.of(LocalDateTime.parse(text.replace(' ', 'T')));
            default -> TextValue.of(text);
        };
    }

    private @Nullable String resultOf(Value[] cells) {
        Value value;
        try {
            value = ValueCodec.bare(body.apply(cells));
        } catch (MError error) {
            failedFor = List.of(cells);
            return TextRecipe.ERROR;
        }
        if (value.isNull() && !value.isAnnotated()) {
            return null;
        }
        Kind earlier = kind.get() == null ? kind.compareAndExchange(null, value.kind()) : kind.get();
        if (earlier != null && earlier != value.kind()) {
            throw Unfoldable.because(
                    Advice.ONE_TYPE,
                    "its function gives values of several types: " + earlier.keyword() + " and "
                            + value.kind().keyword());
        }
        String text = value.isAnnotated()
                ? null
                : value instanceof NumberValue number
                        ? spelled(number)
                        : ColumnShape.isAwkward(value)
                                ? null
                                : switch (value.kind()) {
                                    case TEXT -> value.asText();
                                    case LOGICAL, DATE, TIME, DATETIME -> TextRecipe.castable(value, ColumnType.TEXT);
                                    default -> null;
                                };
        if (text == null) {
            throw Unfoldable.because(
                    Advice.NONE, "its function gives " + Literals.describe(value) + ", which SQL cannot hold");
        }
        return VALUE + text;
    }

    /** Null unless the numbers so far are all longs, or all doubles. */
    private @Nullable String spelled(NumberValue number) {
        double plain = number.doubleValue();
        boolean whole = number.isLong()
                && (number.exact() != null || Math.abs(plain) < NumberValue.PLAIN_LIMIT)
                && Double.compare(plain, -0.0) != 0;
        if (number.exact() != null) {
            hasLongDigits = true;
        }
        if (!whole && !hasFractions) {
            hasFractions = true;
        }
        return hasLongDigits && hasFractions
                ? null
                : whole ? Long.toString(number.longValue()) : Double.toString(plain);
    }

    @Override
    public void close() {
        OPEN.remove(id);
        tasks.addAll(Collections.nCopies(workers, END));
    }
}
