package io.millrace.app.cli;

import io.millrace.app.output.Rows;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.Reader;
import io.millrace.partitions.policy.Range;
import java.nio.file.Path;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Lists an entity's partitions, oldest first, with their Parquet files.")
@SuppressWarnings("NullAway.Init")
final class PartitionsCommand extends Subcommand {
    private static final Names FIELDS = Names.of("name", "start", "end", "rows", "files");

    @Parameters(index = "0", paramLabel = "PATH", description = PATH)
    Path path;

    @Parameters(index = "1", paramLabel = "ENTITY", description = "Entity, or Dataflow/Entity.")
    String entity;

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
    QueryCommand.Format format = QueryCommand.Format.TABLE;

    @Override
    public Integer call() {
        Cursor<Value[]> rows =
                Cursor.of(new Reader(home(), path).partitions(entity)).map(PartitionsCommand::row);
        switch (format) {
            case TABLE -> Rows.printTable(FIELDS.list(), rows, out(), err());
            case CSV -> Rows.printCsv(FIELDS.list(), rows, out());
            case JSON -> Rows.printJson(FIELDS.list(), rows, out());
        }
        return Cli.DONE;
    }

    private static Value moment(@Nullable LocalDate day) {
        return day == null ? Value.NULL : DateTimeValue.of(day.atStartOfDay());
    }

    private static Value[] row(Reader.Listed listed) {
        Range range = listed.partition().range();
        return new Value[] {
            TextValue.of(listed.partition().name()),
            moment(range == null ? null : range.firstDay()),
            moment(range == null ? null : range.dayAfter()),
            NumberValue.of(listed.partition().rows()),
            ListValue.ofTexts(listed.files().stream().map(Path::toString).toList())
        };
    }
}
