package io.millrace.app.cli;

import io.millrace.orchestrator.replay.FileReplay;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Tries a streaming dataflow on files. 'millrace serve' runs it for real.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {StreamCommand.ReplayCommand.class, StreamCommand.FieldsCommand.class})
final class StreamCommand extends Subcommand {
    @Override
    public Integer call() {
        spec.commandLine().usage(err());
        return Cli.WRONG;
    }

    @Command(
            name = "replay",
            description =
                    "Runs a streaming dataflow over files to their end, and prints an output as JSON Lines. Nothing is stored.")
    @SuppressWarnings("NullAway.Init")
    static final class ReplayCommand extends Subcommand {
        @Parameters(paramLabel = "FILE", description = "Such as Tolls.stream.yaml.")
        Path file;

        @Option(
                names = "--input",
                paramLabel = "NAME=FILE",
                description =
                        "The events of an input, as JSON Lines or a JSON array; - is standard input. Can be repeated.")
        Map<String, Path> inputs = new LinkedHashMap<>();

        @Option(
                names = "--output",
                paramLabel = "NAME",
                description = "The output or step to print. Needed if there are several outputs.")
        @Nullable
        String output;

        @Override
        public Integer call() {
            FileReplay.run(home(), file, inputs, output, out()::println, err()::println);
            return Cli.DONE;
        }
    }

    @Command(
            name = "fields",
            description = "Detects the fields of the events in a file, and prints them as an input declares them.")
    @SuppressWarnings("NullAway.Init")
    static final class FieldsCommand extends Subcommand {
        @Parameters(paramLabel = "FILE", description = "JSON Lines or a JSON array; - is standard input.")
        Path file;

        @Override
        public Integer call() {
            out().print(FileReplay.fieldsOf(file));
            return Cli.DONE;
        }
    }
}
