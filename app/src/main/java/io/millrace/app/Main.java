package io.millrace.app;

import io.millrace.app.cli.Cli;
import io.millrace.compute.engine.ComputeEngine;
import io.millrace.mashup.library.Library;
import io.millrace.orchestrator.support.Background;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Starts Millrace. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // The second core is idle while the arguments are parsed.
        List<String> words = List.of(arguments);
        if (words.indexOf("refresh") == 0) {
            Background.run("warm-up", Library::standard);
            if (!words.contains("off") && !words.contains("--compute-engine=off")) {
                ComputeEngine.warmUp();
            }
        }
        System.exit(Cli.run(writer(FileDescriptor.out), writer(FileDescriptor.err), arguments));
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8)));
    }
}
