package io.millrace.connectors.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A server that a test started, with a temporary folder that goes when the server does. */
final class ServerProcess implements AutoCloseable {
    private final Path folder;
    private final int port;
    private Process process;

    ServerProcess() throws IOException {
        folder = Files.createTempDirectory("millrace-server");
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
    }

    Path folder() {
        return folder;
    }

    int port() {
        return port;
    }

    /** Runs a command to its end. Its words are separated by spaces. */
    void prepare(String command) throws IOException, InterruptedException {
        if (launch(command).waitFor() != 0) {
            throw new IllegalStateException(command + " failed: " + log());
        }
    }

    /** Starts the server, and waits until the probe can connect. */
    void start(String command, Callable<AutoCloseable> probe) throws IOException, InterruptedException {
        process = launch(command);
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        for (int attempt = 0; ; attempt++) {
            try {
                probe.call().close();
                return;
            } catch (Exception starting) {
                if (!process.isAlive() || attempt == 1200) {
                    throw new IllegalStateException(command + " did not start: " + log(), starting);
                }
                Thread.sleep(100);
            }
        }
    }

    private Process launch(String command) throws IOException {
        try {
            return new ProcessBuilder(command.split(" "))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new IOException(e.getMessage() + ". Install the servers with .ci/servers.", e);
        }
    }

    String log() throws IOException {
        return new String(Files.readAllBytes(folder.resolve("log")), StandardCharsets.UTF_8);
    }

    @Override
    public void close() throws IOException, InterruptedException {
        process.destroy();
        if (!process.waitFor(10, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
    }
}
