package io.millrace.workspaces.settings;

import io.millrace.workspaces.DefinitionException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a workspace's Spark Connect server is.
 *
 * @param aboveCells how many rows times columns a plan must read to be sent there unasked
 * @param workerWait how long a statement may wait for a worker
 */
public record SparkSettings(String host, int port, long aboveCells, Duration workerWait) {
    private static final Pattern ADDRESS = Pattern.compile("sc://([\\w.-]+)(?::(\\d{1,5}))?/?");
    private static final String FORM = "a Spark Connect address, such as sc://spark.example:15002";
    private static final int USUAL_PORT = 15002;
    private static final int USUAL_MILLIONS = 1_000;
    private static final long MILLION = 1_000_000;
    private static final Duration USUAL_WAIT = Duration.ofMinutes(5);

    static SparkSettings of(Setting setting) {
        setting.allowing("address", "aboveMillionCells", "workerWait");
        long millions = setting.optional("aboveMillionCells", number -> number.number(0, 999_999_999))
                .orElse(USUAL_MILLIONS);
        return at(
                        setting.get("address").text(),
                        millions * MILLION,
                        setting.optional("workerWait", Setting::duration).orElse(USUAL_WAIT))
                .orElseThrow(() -> setting.get("address").mustBe(FORM));
    }

    /** The cluster that the command line names, in place of the one in the settings, if there is one. */
    public static SparkSettings given(String address, @Nullable SparkSettings inFile) {
        return (inFile == null
                        ? at(address, USUAL_MILLIONS * MILLION, USUAL_WAIT)
                        : at(address, inFile.aboveCells, inFile.workerWait))
                .orElseThrow(() -> new DefinitionException("--spark must be " + FORM + "."));
    }

    private static Optional<SparkSettings> at(String address, long aboveCells, Duration workerWait) {
        Matcher parts = ADDRESS.matcher(address);
        return parts.matches()
                ? Optional.of(new SparkSettings(
                        parts.group(1),
                        parts.group(2) == null ? USUAL_PORT : Integer.parseInt(parts.group(2)),
                        aboveCells,
                        workerWait))
                : Optional.empty();
    }

    public String address() {
        return "sc://" + host + ":" + port;
    }
}
