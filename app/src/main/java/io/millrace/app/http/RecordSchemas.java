package io.millrace.app.http;

import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Tells the OpenAPI description which fields may be null or hold any JSON, and refuses two records with one name. */
@Component
final class RecordSchemas implements ModelConverter {
    private final Map<String, Class<?>> byName = new ConcurrentHashMap<>();

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
        if (JsonNode.class.isAssignableFrom(raw)) {
            return new JsonSchema();
        }
        Schema<?> resolved = chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
        Schema<?> schema = context.getDefinedModels().get(raw.getSimpleName());
        if (raw.isRecord() && schema != null && schema.getProperties() != null) {
            Class<?> first = byName.computeIfAbsent(raw.getSimpleName(), name -> raw);
            if (first != raw) {
                throw new IllegalStateException("The API uses both " + first + " and " + raw + ". Rename one.");
            }
            for (RecordComponent field : raw.getRecordComponents()) {
                if (field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    schema.getProperties().computeIfPresent(field.getName(), (name, property) -> orNull(property));
                }
            }
        }
        return resolved;
    }

    private static Schema<?> orNull(Schema<?> property) {
        if (property.get$ref() != null) {
            return new JsonSchema().addOneOfItem(property).addOneOfItem(new JsonSchema().types(Set.of("null")));
        }
        if (property.getTypes() != null) {
            property.addType("null");
        }
        return property;
    }
}
