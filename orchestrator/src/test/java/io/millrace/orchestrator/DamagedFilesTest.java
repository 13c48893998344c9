package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.compute.EngineChoice;
import io.millrace.orchestrator.plan.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A stored file that is lost or changed never becomes a changed answer. */
class DamagedFilesTest extends InWorkspace {
    enum Harm {
        DELETED,
        CUT_SHORT,
        ONE_BYTE_CHANGED;

        void doTo(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            FileTime modified = Files.getLastModifiedTime(file);
            bytes[bytes.length / 8] ^= 1;
            if (this == DELETED) {
                Files.delete(file);
            } else {
                Files.write(file, this == CUT_SHORT ? Arrays.copyOf(bytes, bytes.length / 2) : bytes);
                Files.setLastModifiedTime(file, modified);
            }
        }
    }

    @BeforeEach
    void define() {
        write("a.csv", "N,At\n7,2024-01-10\n");
        section(
                "Staging",
                "shared A = " + csv("File.Contents(\"a.csv\")", "{\"N\", Int64.Type}, {\"At\", type date}") + ";");
        section("Links", "shared Link = Millrace.Entity(\"Staging\", \"A\");");
        section("Model", "shared Twice = Table.AddColumn(Millrace.Entity(\"Staging\", \"A\"), \"M\", each [N] * 2);");
    }

    private Path fileOf(String entity) {
        return new Reader(home, folder)
                .partitions(entity).stream()
                        .filter(listed -> listed.partition().rows() > 0)
                        .findFirst()
                        .orElseThrow()
                        .files()
                        .get(0);
    }

    @ParameterizedTest
    @EnumSource
    void everyReaderRefusesItAndARefreshRebuildsIt(Harm harm) throws IOException {
        refresh();
        assertThat(rows("SELECT N FROM A")).containsExactly("7");
        Path file = fileOf("A");
        harm.doTo(file);
        String name = file.getFileName().toString();
        for (EngineChoice choice : List.of(EngineChoice.H2, EngineChoice.DUCKDB, EngineChoice.AUTO)) {
            engine = choice;
            assertThatThrownBy(() -> rows("SELECT N FROM A")).hasMessageContainingAll("is damaged", name, "Refresh");
            assertThatThrownBy(() -> rows("SELECT N FROM Link")).hasMessageContainingAll("is damaged", name);
        }
        for (String reader : List.of("Links", "Model")) {
            assertThat(refresher()
                            .refresh(request(reader, true, null), cancellation)
                            .run()
                            .error())
                    .contains("Staging/A", "is damaged", name);
        }
        assertThat(refresher()
                        .dryRun(request("", false, null), cancellation)
                        .get(0)
                        .reason())
                .contains(name);

        assertThat(made(refresh())).containsExactly("A", "Twice");
        assertThat(warnings).anyMatch(warning -> warning.contains(name));
        assertThat(rows("SELECT A.N, Link.N, M FROM A, Link, Twice")).containsExactly("7 7 14");
    }

    @Test
    void withoutItsSourceARefreshNamesTheRunToRollBackTo() throws IOException {
        String intact = refresh().run().id();
        write("a.csv", "N,At\n8,2024-01-10\n");
        refresh();
        Harm.DELETED.doTo(fileOf("A"));
        Files.delete(folder.resolve("a.csv"));
        failure();
        assertThat(warnings).anyMatch(warning -> warning.contains("is missing") && warning.contains("run " + intact));
        Rollback.to(home, folder, intact, new Progress() {});
        assertThat(rows("SELECT N FROM Link")).containsExactly("7");
    }
}
