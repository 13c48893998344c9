package io.millrace.app.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The launcher applies it, as Java's heap is sized before any of this runs. Here it is only checked. */
@SuppressWarnings("NullAway.Init")
final class MemoryOption {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,7})([mMgG])");
    private static final int LEAST_MEGABYTES = 512;

    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    private boolean given;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            description =
                    "The memory to stay within, such as 2g or 800m. Beyond it, SQL spills to disk. Default: the machine's.")
    void set(String size) {
        Matcher parts = SIZE.matcher(size);
        if (!parts.matches()
                || Long.parseLong(parts.group(1)) * (parts.group(2).equalsIgnoreCase("g") ? 1024 : 1)
                        < LEAST_MEGABYTES) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--memory takes a size of at least " + LEAST_MEGABYTES + "m, such as 800m or 2g.");
        }
        given = true;
    }

    boolean isGiven() {
        return given;
    }
}
