package io.millrace.app.cli;

import io.millrace.app.output.Rows;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.Expressions;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.settings.TextFiles;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Evaluates one M expression.",
            "Relative paths start at FILE's folder, or with -e at the current one."
        })
@SuppressWarnings("NullAway.Init")
final class EvalCommand extends Subcommand {
    enum Format {
        M,
        CSV,
        JSON
    }

    @Parameters(paramLabel = "FILE", arity = "0..1", description = "A file that holds the expression.")
    @Nullable
    Path file;

    @Option(
            names = {"-e", "--expression"},
            paramLabel = "M",
            description = "The expression itself.")
    @Nullable
    String expression;

    @Option(names = "--format", paramLabel = "m|csv|json", description = "Default: m. csv needs a table.")
    Format format = Format.M;

    @Mixin
    EvaluationOptions evaluation;

    @Override
    public Integer call() {
        Instant now = evaluation.now();
        Expressions.evaluate(
                source(),
                file == null ? Path.of("") : file.toAbsolutePath().resolveSibling(""),
                evaluation.map(),
                Objects.requireNonNullElseGet(evaluation.culture(), () -> Culture.of("en-US")),
                now == null ? Clock.systemUTC() : Clock.fixed(now, ZoneOffset.UTC),
                this::print);
        return Cli.DONE;
    }

    private Source source() {
        if (file != null && expression == null) {
            return new Source(String.valueOf(file.getFileName()), TextFiles.read(file));
        }
        if (file == null && expression != null) {
            return new Source("expression", expression);
        }
        throw new DefinitionException("Give either a FILE or -e with an expression, such as: millrace eval -e '1 + 1'");
    }

    private void print(Value value) {
        switch (format) {
            case M -> out().println(Literals.write(value));
            case JSON -> out().println(JsonWriter.toJson(value));
            case CSV -> {
                if (!(value instanceof TableValue table)) {
                    throw new DefinitionException("--format csv needs a table, but the value is "
                            + Literals.describe(value) + ". Use --format m or json.");
                }
                Rows.printCsv(
                        table.columns().names().list(),
                        table.rows().map(row -> Stream.of(row).map(Lazy::force).toArray(Value[]::new)),
                        out());
            }
        }
    }
}
