package io.millrace.workspaces;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.value.Value;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Link;
import io.millrace.workspaces.settings.Overrides;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Tests that write a workspace's files and read them back. */
abstract class InFolder {
    static final String TABLE = "#table({\"A\"}, {{1}})";

    @TempDir
    Path root;

    void write(String name, String text) {
        write(name, text.getBytes(UTF_8));
    }

    void write(String name, byte[] bytes) {
        try {
            Files.createDirectories(root.resolve(name).getParent());
            Files.write(root.resolve(name), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void section(String dataflow, String members) {
        write(dataflow + ".pq", "section Section1;\n" + members);
    }

    Workspace open() {
        return open(root, Overrides.NONE);
    }

    static Workspace open(Path path, Overrides overrides) {
        Library library = Plugins.installed().library().copy();
        Link.FUNCTIONS.forEach(name -> library.function(
                name + "(optional a as any, optional b as any, optional c as any) as any", arguments -> Value.NULL));
        return Workspace.of(WorkspaceFolder.open(path), overrides, library);
    }

    /** Each entity as its name, its kind and what it reads. */
    List<String> lineage() {
        return open().entities().stream()
                .map(entity -> entity.name() + " " + entity.kind().label() + " " + entity.reads())
                .toList();
    }

    Entity entity(String dataflow, String name) {
        return open().entity(new EntityName(dataflow, name));
    }

    void assertRefused(String... parts) {
        assertThatThrownBy(this::open).isInstanceOf(DefinitionException.class).hasMessageContainingAll(parts);
    }
}
