package io.millrace.server.streams;

import io.millrace.streaming.event.Field;
import java.util.List;

/** A field as the API shows it. */
public record ShownField(String name, String type, List<ShownField> fields) {
    static List<ShownField> of(List<Field> fields) {
        return fields.stream()
                .map(field -> new ShownField(field.name(), field.type().label(), of(field.fields())))
                .toList();
    }
}
