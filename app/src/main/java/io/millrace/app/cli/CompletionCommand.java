package io.millrace.app.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(description = "Prints a script that completes commands in bash and zsh. Use: source <(millrace completion)")
final class CompletionCommand extends Subcommand {
    @Override
    public Integer call() {
        out().print(AutoComplete.bash("millrace", spec.root().commandLine()));
        return Cli.DONE;
    }
}
