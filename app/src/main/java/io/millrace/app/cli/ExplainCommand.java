package io.millrace.app.cli;

import io.millrace.app.output.Rows;
import io.millrace.app.output.TextTable;
import io.millrace.history.Outcome;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Shows where each step ran when its entity was last refreshed, the SQL, and why not.")
@SuppressWarnings("NullAway.Init")
final class ExplainCommand extends Subcommand {
    private static final Names ENTITY = Names.of("dataflow", "entity", "kind", "steps", "sql");
    private static final Names STEP = Names.of("name", "runsOn", "reason", "advice", "rows", "milliseconds");

    enum Format {
        TEXT,
        TABLE,
        JSON
    }

    @Parameters(paramLabel = "PATH", description = PATH)
    Path path;

    @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
    Format format = Format.TEXT;

    @Override
    boolean needsMetadata() {
        return true;
    }

    @Override
    public Integer call() {
        List<Outcome> entities = commands().histories(path).explained();
        if (format == Format.JSON) {
            Rows.printJson(entities.stream().map(ExplainCommand::json).toList(), out());
        } else {
            entities.forEach(this::print);
        }
        return Cli.DONE;
    }

    private void print(Outcome entity) {
        out().println(entity.dataflow() + "/" + entity.entity() + " (" + entity.kind() + ")");
        if (!entity.folding().steps().isEmpty()) {
            TextTable steps = new TextTable("Step", "Runs on", "Rows", "Time (ms)", "Why not folded");
            entity.folding()
                    .steps()
                    .forEach(step -> steps.add(List.of(
                            step.name(),
                            step.runsOn(),
                            figure(step.rows()),
                            figure(step.milliseconds()),
                            step.reason())));
            steps.print(out());
            entity.folding().steps().stream()
                    .filter(step -> !step.advice().isEmpty())
                    .findFirst()
                    .ifPresent(step -> out().println("To fold \"" + step.name() + "\": " + step.advice()));
        }
        if (!entity.note().isEmpty()) {
            out().println(entity.note());
        }
        entity.folding().sql().forEach(sql -> out().print("SQL:\n" + sql.indent(2)));
        out().println();
    }

    private static Value json(Outcome entity) {
        List<RecordValue> steps = entity.folding().steps().stream()
                .map(step -> RecordValue.of(
                        STEP,
                        TextValue.of(step.name()),
                        TextValue.of(step.runsOn()),
                        orNull(step.reason()),
                        orNull(step.advice()),
                        orNull(step.rows()),
                        orNull(step.milliseconds())))
                .toList();
        return RecordValue.of(
                ENTITY,
                TextValue.of(entity.dataflow()),
                TextValue.of(entity.entity()),
                TextValue.of(entity.kind()),
                ListValue.of(steps),
                ListValue.ofTexts(entity.folding().sql()));
    }

    private static String figure(@Nullable Long number) {
        return number == null ? "" : String.format(Locale.ROOT, "%,d", number);
    }

    private static Value orNull(String text) {
        return text.isEmpty() ? Value.NULL : TextValue.of(text);
    }

    private static Value orNull(@Nullable Long number) {
        return number == null ? Value.NULL : NumberValue.of(number.longValue());
    }
}
