package io.millrace.streaming.definition;

import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldType;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.settings.Setting;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads the settings that name a field or its type. */
final class FieldNames {
    private FieldNames() {}

    /** The position of the field that a setting names. */
    static int position(Setting setting, List<Field> fields) {
        return position(setting, setting.nonBlank(), fields);
    }

    /** @param place where to report that there is no such field */
    static int position(Setting place, String field, List<Field> fields) {
        int position = Field.names(fields).indexOf(field);
        if (position < 0) {
            throw place.error("There is no field '" + field + "'. "
                    + DefinitionException.hint("field", field, Field.names(fields)));
        }
        return position;
    }

    static FieldType type(Setting setting) {
        return switch (setting.text().toLowerCase(Locale.ROOT)) {
            case "string" -> FieldType.TEXT;
            case "integer" -> FieldType.INT;
            case "number", "double" -> FieldType.FLOAT;
            case "logical", "boolean" -> FieldType.BOOL;
            default -> {
                String[] labels =
                        Stream.of(FieldType.values()).map(FieldType::label).toArray(String[]::new);
                yield FieldType.valueOf(setting.choice(labels).toUpperCase(Locale.ROOT));
            }
        };
    }
}
