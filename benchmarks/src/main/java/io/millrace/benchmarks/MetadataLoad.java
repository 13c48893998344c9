package io.millrace.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "metadata",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description =
                "Refreshes many entities on an overloaded machine, and then measures the metadata over many runs.")
final class MetadataLoad implements Callable<Integer> {
    private static final long MOST_BYTES = 20_000_000;

    @Option(names = "--entities", defaultValue = "1000", description = "How many one command refreshes.")
    private int entities;

    @Option(names = "--busy", defaultValue = "8", description = "How many busy loops share the cores with it.")
    private int busyLoops;

    @Option(names = "--runs", defaultValue = "1000", description = "How many one-row refreshes a server then makes.")
    private int runs;

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.println("| Measure | Result |\n|---|---|");
        refreshWhileBusy();
        measureGrowth();
        return 0;
    }

    private void refreshWhileBusy() throws IOException, InterruptedException {
        Path folder = Folders.emptied(Folders.WORK.resolve("many"));
        Files.writeString(folder.resolve("numbers.csv"), "N\n1\n2\n3\n");
        Files.writeString(
                folder.resolve("Many.pq"),
                IntStream.range(0, entities)
                        .mapToObj(i -> "shared E" + i
                                + " = Table.AddColumn(Table.PromoteHeaders(Csv.Document(File.Contents(\"numbers.csv\"))), \"Entity\", each "
                                + i + ");\n")
                        .collect(Collectors.joining("", "section Section1;\n", "")));
        Path log = Folders.WORK.resolve("refresh.log");
        ProcessBuilder refresh = new ProcessBuilder(
                        Folders.LAUNCHER,
                        "refresh",
                        folder.toString(),
                        "--home",
                        Folders.emptied(Folders.WORK.resolve("home")).toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        AtomicBoolean over = new AtomicBoolean();
        long start = System.nanoTime();
        try {
            for (int i = 0; i < busyLoops; i++) {
                new Thread(() -> {
                            while (!over.get()) {
                                // It only takes a core.
                            }
                        })
                        .start();
            }
            if (refresh.start().waitFor() != 0) {
                throw new IllegalStateException("The refresh did not complete. See " + log + ".");
            }
        } finally {
            over.set(true);
        }
        System.out.printf(
                Locale.ROOT,
                "| %,d entities beside %d busy loops | Completed in %.0f s |%n",
                entities,
                busyLoops,
                (System.nanoTime() - start) / 1e9);
    }

    private void measureGrowth() throws IOException {
        Path root = Folders.emptied(Folders.WORK.resolve("root"));
        Path home = Folders.WORK.resolve("home");
        Files.writeString(
                Files.createDirectory(root.resolve("small")).resolve("Small.pq"),
                "section Section1; shared T = #table({\"At\"}, {{DateTime.LocalNow()}});");
        long most = 0;
        try (RunningServer server = new RunningServer(root, home)) {
            for (int run = 0; run < runs; run++) {
                server.refresh("small");
                most = Math.max(most, metadataBytes(home));
            }
        }
        System.out.printf(
                Locale.ROOT,
                "| The metadata with its log, over %,d runs | At most %.1f MB, and %.1f MB after the stop |%n",
                runs,
                most / 1e6,
                metadataBytes(home) / 1e6);
        if (runs <= 1000 && most >= MOST_BYTES) {
            throw new IllegalStateException("The metadata reached 20 MB.");
        }
    }

    private static long metadataBytes(Path home) {
        return Stream.of(Objects.requireNonNull(home.toFile().listFiles((folder, name) -> name.startsWith("metadata"))))
                .mapToLong(File::length)
                .sum();
    }
}
