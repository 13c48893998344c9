package io.millrace.workspaces.format;

import io.millrace.workspaces.DefinitionException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the JSON of definitions. */
final class Json {
    private Json() {}

    static JsonNode parse(String text, String file) {
        try {
            return JsonMapper.shared().readTree(text);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String place = at == null ? file : file + ":" + at.getLineNr() + ":" + at.getColumnNr();
            throw new DefinitionException(place + ": This is not valid JSON: "
                    + e.getOriginalMessage().replaceFirst("(?s) \\(start marker.*", "")
                    + ". Export the dataflow again.");
        }
    }

    /** A field's text, or null if it is missing, empty or something else. */
    static @Nullable String text(JsonNode node, String field) {
        JsonNode value = node.path(field);
        return value.isString() && !value.stringValue().isBlank() ? value.stringValue() : null;
    }

    static String required(JsonNode node, String field, String file) {
        String text = text(node, field);
        if (text == null) {
            throw new DefinitionException(file + ": The field '" + field + "' is missing. Export the dataflow again.");
        }
        return text;
    }

    /** The names of the queries in a metadata list or map that meet a condition. */
    static Set<String> queriesWhere(JsonNode metadata, String nameField, Predicate<JsonNode> condition) {
        Set<String> names = new LinkedHashSet<>();
        metadata.forEachEntry((name, query) -> {
            if (condition.test(query)) {
                names.add(name);
            }
        });
        if (metadata.isArray()) {
            metadata.valueStream()
                    .filter(condition)
                    .forEach(query -> names.add(query.path(nameField).asString("")));
        }
        return names;
    }
}
