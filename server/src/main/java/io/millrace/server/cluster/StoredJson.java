package io.millrace.server.cluster;

import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The JSON in a server's tables. A field that an earlier release did not write is null, false or zero. */
public final class StoredJson {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private StoredJson() {}

    public static String toJson(Object value) {
        return JSON.writeValueAsString(value);
    }

    public static <T> T fromJson(String json, Class<T> type) {
        return JSON.readValue(json, type);
    }
}
