package io.millrace.streaming.run;

import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.input.InputAccess;
import io.millrace.workspaces.DefinitionException;
import java.util.List;
import java.util.Optional;

/** The fields of an input that reads a table of its own workspace. */
public final class StoredFields {
    private StoredFields() {}

    /** Empty for any other input, and for an entity that has no data yet. */
    public static Optional<List<Field>> of(InputSpec input, InputAccess access) {
        try {
            return switch (input.kind()) {
                case ENTITY ->
                    access.entity(input.text("dataflow"), input.text("entity"))
                            .map(entity -> entity.table().schema().stream()
                                    .map(Field::of)
                                    .toList());
                case PUSH ->
                    Optional.of(access.pushTable(input.text("dataset"), input.text("table"))
                            .fields());
                default -> Optional.empty();
            };
        } catch (DefinitionException broken) {
            throw input.settings().error(String.valueOf(broken.getMessage()));
        }
    }
}
