package io.millrace.server.editing;

import io.millrace.history.History;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.orchestrator.plan.DataflowNavigation;
import io.millrace.orchestrator.plan.Policies;
import io.millrace.orchestrator.plan.RunTicket;
import io.millrace.orchestrator.plan.ScheduleSlots;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.Transaction;
import io.millrace.server.queue.Runs;
import io.millrace.server.registry.FileNames;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.server.registry.WorkspaceFiles;
import io.millrace.server.registry.WorkspaceRegistry;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.format.DataflowFile;
import io.millrace.workspaces.format.ExportWriter;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.settings.Overrides;
import io.millrace.workspaces.settings.TextFiles;
import io.millrace.workspaces.settings.WorkspaceSettings;
import io.millrace.workspaces.settings.YamlEdit;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, changes and deletes dataflows. Nothing is saved that could not be read back. */
public record DataflowEdits(WorkspaceRegistry registry, WorkspaceFiles files, Runs runs, History history, Clock clock) {

    /** The workspace as it would be with a draft, narrowed to that. Throws if the draft cannot be read. */
    public static Workspace with(HostedWorkspace hosted, DataflowFile draft) {
        return Workspace.of(hosted.folder().with(draft), Overrides.NONE, DataflowNavigation.libraryWithoutData());
    }

    /** A dataflow as it would be with other M, patched settings, or both. */
    public static DataflowFile draft(
            DataflowFile file, @Nullable String text, @Nullable Map<String, @Nullable Object> patch) {
        DataflowFile changed = text == null ? file : file.withText(text);
        return patch == null ? changed : changed.withSettings(patched(file, patch));
    }

    static String patched(DataflowFile file, Map<String, ? extends @Nullable Object> patch) {
        return YamlEdit.patch(
                WorkspaceFiles.read(file.settingsPath()).text(),
                String.valueOf(file.settingsPath().getFileName()),
                patch);
    }

    /** Saves a section document as a new dataflow, and gives its id. */
    public String create(HostedWorkspace hosted, String name, String text) {
        FileNames.requirePlain(name, "dataflow");
        return files.change(hosted, now -> {
            requireFree(now, name, true);
            Path path = now.folder().path().resolve(name + ".pq");
            return add(
                    now, DataflowFile.draft(path, text), text, UUID.randomUUID().toString());
        });
    }

    private static void requireFree(HostedWorkspace hosted, String name, boolean asFile) {
        if (hosted.folder().file(name).isPresent()
                || (asFile && !FileNames.freeStem(hosted.folder().path(), name).equals(name))) {
            throw ErrorCode.CONFLICT.because(
                    "The workspace has a dataflow or a file named '" + name + "' already. Choose another name.");
        }
    }

    /** The settings come first, so that the dataflow is never seen without its id. */
    static String add(HostedWorkspace hosted, DataflowFile draft, String content, String id) {
        String yaml = patched(draft, Map.of("id", id));
        with(hosted, draft.withSettings(yaml));
        WorkspaceFiles.write(draft.settingsPath(), yaml);
        WorkspaceFiles.write(draft.path(), content);
        return id;
    }

    /** A dataflow's M, with the version of the file that holds it. */
    public WorkspaceFiles.Versioned text(HostedWorkspace hosted, DataflowFile file) {
        // The version is read first. If the file changes in between, a save is refused and overwrites nothing.
        String version = WorkspaceFiles.versionOf(file.textPath());
        return new WorkspaceFiles.Versioned(
                registry.latest(hosted).dataflow(file.name()).text(), version);
    }

    /** Gives the new version. */
    public String saveText(HostedWorkspace hosted, DataflowFile file, String text, String version) {
        return files.change(hosted, now -> {
            DataflowFile current = now.dataflow(file.name());
            WorkspaceFiles.require(current.textPath(), version);
            String content = current.contentWith(text);
            with(now, current.withText(text));
            return WorkspaceFiles.write(current.textPath(), content);
        });
    }

    /** Saves M in which a query has another name, and moves its settings to that name. Gives the new version. */
    public String saveRenamed(
            HostedWorkspace hosted, DataflowFile file, String text, String from, String to, String version) {
        return files.change(hosted, now -> {
            DataflowFile current = now.dataflow(file.name());
            WorkspaceFiles.require(current.textPath(), version);
            WorkspaceSettings shared = now.folder().settings();
            if (Stream.concat(Stream.of(shared.parameters()), shared.environment().parametersOfEach().stream())
                    .anyMatch(values -> values.containsKey(from) != values.containsKey(to))) {
                throw ErrorCode.CONFLICT.because(
                        "The workspace's settings, or an environment's, give a value to only one of the parameters '"
                                + from + "' and '" + to + "'. Give both the same value there, and rename it then.");
            }
            String content = current.contentWithRenamed(text, from, to);
            String before = WorkspaceFiles.read(current.settingsPath()).text();
            String yaml = QuerySettings.renamed(before, current, from, to);
            with(now, current.withContent(content).withSettings(yaml));
            String saved = WorkspaceFiles.write(current.textPath(), content);
            if (!yaml.equals(before)) {
                WorkspaceFiles.write(current.settingsPath(), yaml);
            }
            return saved;
        });
    }

    public WorkspaceEdits.Settings settings(DataflowFile file) {
        WorkspaceFiles.Versioned yaml = WorkspaceFiles.read(file.settingsPath());
        return new WorkspaceEdits.Settings(
                YamlEdit.read(yaml.text(), String.valueOf(file.settingsPath().getFileName())), yaml.version());
    }

    /** Applies a merge patch to a dataflow's settings, if those are at a version and the result is valid. */
    public WorkspaceEdits.Settings changeSettings(
            HostedWorkspace hosted, DataflowFile file, Map<String, @Nullable Object> patch, String version) {
        return files.change(hosted, now -> {
            DataflowFile current = now.dataflow(file.name());
            WorkspaceFiles.require(current.settingsPath(), version);
            String yaml = patched(current, patch);
            DataflowFile draft = current.withSettings(yaml);
            DefinitionException.throwIfAny(
                    ScheduleSlots.objection(
                                    draft.triggers(now.folder().settings()).schedule())
                            .stream()
                            .toList());
            List<String> objections = new ArrayList<>();
            with(now, draft).entities().stream()
                    .filter(entity -> entity.dataflow().name().equals(file.name()))
                    .forEach(entity -> Policies.objection(entity).ifPresent(objections::add));
            DefinitionException.throwIfAny(patch.containsKey("entities") ? objections : List.of());
            WorkspaceFiles.write(current.settingsPath(), yaml);
            return settings(current);
        });
    }

    /** It keeps its id, data and history. Links that use its old name must be changed by hand. */
    public void rename(HostedWorkspace hosted, DataflowFile file, String name) {
        if (name.equals(file.name())) {
            return;
        }
        FileNames.requirePlain(name, "dataflow");
        runs.editWhileIdle(files, hosted, file.name(), now -> {
            DataflowFile current = now.dataflow(file.name());
            requireFree(now, name, !current.isExport() && !name.equalsIgnoreCase(current.name()));
            String id = now.idOf(current);
            WorkspaceFiles.write(current.settingsPath(), patched(current, Map.of("id", id)));
            publish(
                    now,
                    current,
                    stored -> stored.stream()
                            .map(entity -> entity.withDataflowId(id))
                            .toList());
            String fileName = String.valueOf(current.path().getFileName());
            int dot = fileName.lastIndexOf('.');
            Path settings =
                    current.path().resolveSibling((current.isExport() ? fileName.substring(0, dot) : name) + ".yaml");
            if (!settings.equals(current.settingsPath())) {
                WorkspaceEdits.move(current.settingsPath(), settings);
            }
            if (current.isExport()) {
                WorkspaceFiles.write(
                        current.textPath(), ExportWriter.renamed(TextFiles.read(current.textPath()), name));
            } else {
                WorkspaceEdits.move(current.path(), current.path().resolveSibling(name + fileName.substring(dot)));
            }
            history.renameDataflow(now.key(), current.name(), name);
        });
    }

    /** Its files go to the bin. Its data stays in the versions that are kept. */
    public void delete(HostedWorkspace hosted, DataflowFile file) {
        runs.editWhileIdle(files, hosted, file.name(), now -> {
            DataflowFile current = now.dataflow(file.name());
            publish(now, current, stored -> List.of());
            files.discard(now.key(), List.of(current.path(), current.settingsPath()));
        });
    }

    /** Publishes other entries in place of a dataflow's. */
    private void publish(HostedWorkspace hosted, DataflowFile file, UnaryOperator<List<StoredEntity>> change) {
        Manifest current = hosted.store().current();
        List<StoredEntity> before = current.entities().values().stream()
                .filter(entity -> entity.key().dataflow().equals(file.name()))
                .toList();
        List<StoredEntity> after = change.apply(before);
        if (!after.equals(before)) {
            try (Transaction transaction =
                    hosted.store().begin(RunTicket.issue(clock).id(), current)) {
                transaction.publish(
                        after, before.stream().map(StoredEntity::key).toList());
            }
        }
    }

    /** A dataflow in any format as the JSON that Power BI imports. */
    public String export(HostedWorkspace hosted, DataflowFile file) {
        Map<EntityName, StoredEntity> stored = hosted.storedEntities();
        return ExportWriter.of(
                file,
                hosted.parsed(file).orElse(null),
                entity -> Optional.ofNullable(stored.get(new EntityName(file.name(), entity)))
                        .map(StoredEntity::columns));
    }
}
