package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.fold.Demand;
import io.millrace.compute.fold.Placements;
import io.millrace.compute.fold.PlanFolder;
import io.millrace.compute.scalar.Translator;
import io.millrace.compute.spark.SparkDialect;
import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.SqlSession;
import io.millrace.compute.targets.duckdb.DuckDbDialect;
import io.millrace.compute.targets.h2.H2Dialect;
import io.millrace.compute.targets.source.MySqlDialect;
import io.millrace.compute.targets.source.PostgreSqlDialect;
import io.millrace.compute.targets.source.SqlServerDialect;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes the tables of docs/folding.md, by translating a sample of each step and function for each target. */
class FoldingPageTest {
    private static final Path PAGE = Path.of("../docs/folding.md");
    private static final String GENERATED = "## Steps\n";
    private static final List<Dialect> DIALECTS = List.of(
            new DuckDbDialect(),
            new H2Dialect(),
            new SparkDialect(),
            new PostgreSqlDialect(),
            new MySqlDialect(),
            new SqlServerDialect());

    /** Takes any statement, and has no rows. */
    private static final class DrySession extends SqlSession {
        DrySession(Dialect dialect) {
            super(Target.H2, dialect, sql -> {});
        }

        @Override
        public SqlTable stored(StoredTable entity) {
            return new SqlTable(entity.name(), SqlTable.columnsFor(entity.schema(), true), null, List.of());
        }

        @Override
        public Cursor<Lazy[]> rows(RelNode query, List<Optional<ColumnType>> types) {
            return Cursor.empty();
        }

        @Override
        public void close() {}
    }

    @Test
    void thePageSaysWhatFoldsWhere(@TempDir Path folder) throws IOException {
        assertThat(FoldSamples.group(2).stream().map(sample -> sample.title().split(" ")[0]))
                .containsAll(Translator.functions());
        try (Bench bench = new Bench(folder)) {
            bench.store("T", FoldSamples.TABLE);
            String tables = GENERATED + table(bench, "Step", 0)
                    + "\n## Operators\n"
                    + table(bench, "Expression", 1)
                    + "\n## Functions\n" + table(bench, "Function", 2);
            String page = Files.readString(PAGE);
            String fresh = page.substring(0, page.indexOf(GENERATED)) + tables;
            if (Boolean.getBoolean("regenerate")) {
                Files.writeString(PAGE, fresh);
            }
            assertThat(Files.readString(PAGE))
                    .withFailMessage(
                            "docs/folding.md is stale. Run: mvn -pl compute-engine -am test -Dtest=FoldingPageTest -Dregenerate=true")
                    .isEqualTo(fresh);
        }
    }

    private static String table(Bench bench, String heading, int group) {
        StringBuilder table = new StringBuilder("\n| " + heading + " |");
        DIALECTS.forEach(dialect -> table.append(" ").append(dialect.title()).append(" |"));
        table.append("\n").append("|---".repeat(DIALECTS.size() + 1)).append("|\n");
        for (FoldSamples.Sample sample : FoldSamples.group(group)) {
            String m = sample.query();
            assertThat(folds(bench, m, DIALECTS.get(0))).as(m).isTrue();
            table.append("| ").append(sample.title()).append(" |");
            DIALECTS.forEach(dialect -> table.append(folds(bench, m, dialect) ? " yes |" : " |"));
            table.append("\n");
        }
        return table.toString();
    }

    private static boolean folds(Bench bench, String query, Dialect dialect) {
        return Evaluation.run(() -> {
            TableValue plan = bench.value(query).asTable();
            try (PlanFolder folder =
                    new PlanFolder(new DrySession(dialect), Context.isolated(), new Placements(), null)) {
                folder.table(plan, new Demand(Demand.all(plan), Demand.Order.STORED, Demand.Loading.WORTHWHILE))
                        .rows(true);
                return true;
            } catch (Unfoldable refused) {
                return false;
            }
        });
    }
}
