package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A quick run. For a long one, give -Dpipelines=10000, and -Dseed=N for other pipelines. */
class RandomPipelinesTest {
    private static final int PIPELINES = Integer.getInteger("pipelines", 200);
    private static final long SEED = Long.getLong("seed", 1);

    @TempDir
    Path folder;

    static RandomComparison.Result compare(String title, Arena arena, Path folder, int pipelines) throws IOException {
        try (arena) {
            RandomComparison.Result result = new RandomComparison(arena, folder).run(SEED, pipelines);
            System.out.printf(
                    Locale.ROOT,
                    "%s: %d pipelines, %d differences, %.1f%% folded whole%n",
                    title,
                    pipelines,
                    result.differences().size(),
                    100 * result.share());
            if (System.getProperty("pipelines") != null) {
                result.reasons().forEach((reason, count) -> System.out.printf(Locale.ROOT, "%8d %s%n", count, reason));
                result.differences().forEach(difference -> System.out.println("\nDIFFERENT " + difference));
            }
            assertThat(result.differences().stream().limit(1)).isEmpty();
            return result;
        }
    }

    @Test
    void duckDb() throws IOException {
        assertThat(compare("DuckDB", Arena.embedded(folder, EngineChoice.DUCKDB), folder, PIPELINES)
                        .share())
                .isGreaterThanOrEqualTo(0.8);
    }

    @Test
    void h2() throws IOException {
        assertThat(compare("H2", Arena.embedded(folder, EngineChoice.H2), folder, PIPELINES)
                        .share())
                .isGreaterThan(0.7);
    }

    @Test
    void aWrongFoldIsFoundAndShrunk() throws IOException {
        try (Arena right = Arena.embedded(folder, EngineChoice.H2)) {
            Arena fillsTheWrongWay = (Arena) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Arena.class},
                    (proxy, method, given) -> method.getName().equals("folded")
                            ? right.folded(((String) given[0]).replace("FillDown", "FillUp"), false)
                            : method.getName().equals("unfolded")
                                    ? right.unfolded((String) given[0], false)
                                    : method.invoke(right, given));

            assertThat(new RandomComparison(fillsTheWrongWay, folder)
                            .run(1, 300)
                            .differences())
                    .isNotEmpty()
                    .anyMatch(report -> report.contains("S1 = Table.FillDown") && !report.contains("S2"));
        }
    }

    @Test
    @Tag("servers")
    void postgres() throws Exception {
        assertThat(compare("PostgreSQL", SourceArena.postgres(folder), folder, PIPELINES)
                        .share())
                .isGreaterThan(0.4);
    }

    @Test
    @Tag("servers")
    void mariaDb() throws Exception {
        assertThat(compare("MariaDB", SourceArena.mariaDb(folder), folder, PIPELINES)
                        .share())
                .isGreaterThan(0.2);
    }
}
