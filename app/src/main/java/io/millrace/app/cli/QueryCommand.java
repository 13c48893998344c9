package io.millrace.app.cli;

import io.millrace.app.output.Rows;
import io.millrace.compute.EngineChoice;
import io.millrace.orchestrator.Reader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Answers one read-only SQL query over the published entities.",
            "Tables are Entity or \"Dataflow\".\"Entity\". Names without quotes ignore case."
        })
@SuppressWarnings("NullAway.Init")
final class QueryCommand extends Subcommand {
    enum Format {
        TABLE,
        CSV,
        JSON
    }

    @Parameters(index = "0", paramLabel = "PATH", description = PATH)
    Path path;

    @Parameters(index = "1", paramLabel = "SQL", description = "Such as 'SELECT COUNT(*) FROM Orders'.")
    String sql;

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
    Format format = Format.TABLE;

    @Option(names = "--at", paramLabel = "RUN", description = "Reads the data as it was after this run.")
    @Nullable
    String run;

    @Option(names = "--engine", paramLabel = "auto|h2|duckdb", description = "The SQL engine. Default: auto.")
    EngineChoice engine = EngineChoice.AUTO;

    @Mixin
    MemoryOption memory;

    @Override
    public Integer call() {
        new Reader(home(), path).query(sql, run, engine, result -> {
            switch (format) {
                case TABLE -> Rows.printTable(result.columns(), result.rows(), out(), err());
                case CSV -> Rows.printCsv(result.columns(), result.rows(), out());
                case JSON -> Rows.printJson(result.columns(), result.rows(), out());
            }
        });
        return Cli.DONE;
    }
}
