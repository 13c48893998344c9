package io.millrace.orchestrator.plan;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.workspaces.model.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions and navigation tables through which M reaches the entities of other dataflows. */
public final class DataflowNavigation {
    /** What lies behind the navigation tables. A null workspace is the one that is being refreshed. */
    public interface Entities {
        List<Named> workspaces();

        List<Named> dataflows(String workspace);

        List<String> entities(String workspace, String dataflow);

        TableValue table(@Nullable String workspace, String dataflow, String entity);
    }

    public record Named(String name, @Nullable String id) {}

    private DataflowNavigation() {}

    /** The standard library with the link functions. They ask for their entities only when they are called. */
    public static Library library(Supplier<Entities> entities) {
        Library library = Plugins.installed().library().copy();
        library.function(
                Link.ENTITY_FUNCTION
                        + "(dataflow as text, entity as text, optional workspace as nullable text) as table",
                args -> entities.get().table(args.has(2) ? args.text(2) : null, args.text(0), args.text(1)));
        library.function(
                Link.POWER_BI_FUNCTION + "(optional options as nullable record) as table",
                args -> workspaces(entities.get()));
        library.function(
                Link.POWER_PLATFORM_FUNCTION + "(optional options as nullable record) as table",
                args -> TableValue.of(
                        Columns.untyped(List.of("Id", "Data")),
                        Stream.of("Workspaces", "Environments")
                                .map(id -> new Lazy[] {TextValue.of(id), workspaces(entities.get())})
                                .toList()));
        return library;
    }

    /** The library for commands that look at definitions and run none. */
    public static Library libraryWithoutData() {
        return library(() -> {
            throw new Fault(Fault.Reason.DEFINITION, "Entities can be read only in a refresh, or with 'query'.");
        });
    }

    private static TableValue workspaces(Entities entities) {
        return new Level(
                List.of("workspaceId", "workspaceName", "groupId"),
                entities::workspaces,
                workspace -> new Level(
                        List.of("dataflowId", "dataflowName"),
                        () -> entities.dataflows(workspace),
                        dataflow -> new Level(
                                List.of("entity", "entityName"),
                                () -> entities.entities(workspace, dataflow).stream()
                                        .map(name -> new Named(name, null))
                                        .toList(),
                                entity -> entities.table(workspace, dataflow, entity))));
    }

    public static boolean isNavigation(TableValue table) {
        return table instanceof Level;
    }

    /** One hop. Choosing by key lists nothing, so a wrong key is reported, as a broken link, at the last hop. */
    private static final class Level extends TableValue {
        private final List<String> keys;
        private final Supplier<List<Named>> listing;
        private final Function<String, TableValue> child;

        Level(List<String> keys, Supplier<List<Named>> listing, Function<String, TableValue> child) {
            this.keys = keys;
            this.listing = listing;
            this.child = child;
        }

        @Override
        protected Columns computeColumns() {
            return Columns.untyped(
                    Stream.concat(keys.stream(), Stream.of("version", "Data")).toList());
        }

        @Override
        protected Cursor<Lazy[]> stream() {
            return Cursor.of(listing.get()).map(this::rowOf);
        }

        private Lazy[] rowOf(Named named) {
            String id = Objects.requireNonNullElse(named.id(), named.name());
            List<Lazy> cells = new ArrayList<>();
            keys.forEach(key -> cells.add(TextValue.of(key.endsWith("Id") ? id : named.name())));
            cells.add(TextValue.EMPTY);
            cells.add(Lazy.of(() -> child.apply(id)));
            return cells.toArray(Lazy[]::new);
        }

        @Override
        public List<Lazy[]> rowsMatching(RecordValue key) {
            for (String column : keys) {
                if (key.getOrNull(column) instanceof TextValue wanted) {
                    return Collections.singletonList(rowOf(new Named(wanted.text(), null)));
                }
            }
            return super.rowsMatching(key);
        }
    }
}
