package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.app.Main;
import io.millrace.workspaces.settings.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code millrace serve} in a process of its own, which a test can kill or pause. */
final class ServerProgram implements AutoCloseable {
    private final Process process;
    private final Path log;

    /** Returns at once. The root and the home lie in the folder. */
    ServerProgram(Path folder, boolean withAdminToken) throws IOException {
        this(folder, withAdminToken, List.of("-XX:+UseSerialGC"));
    }

    ServerProgram(Path folder, boolean withAdminToken, List<String> javaOptions) throws IOException {
        log = Files.createTempFile(folder, "server", ".log");
        ProcessBuilder program = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "serve",
                        folder.resolve("root").toString(),
                        "--home",
                        folder.resolve("home").toString(),
                        "--port",
                        "0")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        program.command().addAll(1, javaOptions);
        program.environment().put("MILLRACE_ADMIN_TOKEN", withAdminToken ? TestServer.ADMIN_TOKEN : "");
        process = program.start();
    }

    String log() {
        return TextFiles.read(log);
    }

    /** Waits until it serves. */
    String url() {
        ServedWorkspace.await("the server to start", () -> log().contains(" at http://") || !process.isAlive());
        assertThat(process.isAlive()).as(log()).isTrue();
        return log().replaceFirst("(?s).* at (http://\\S+).*", "$1");
    }

    Client admin() {
        return new Client(url()).withToken(TestServer.ADMIN_TOKEN);
    }

    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Stops it, as SIGTERM does, and waits. */
    void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** Kills it, as {@code kill -9} does. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
