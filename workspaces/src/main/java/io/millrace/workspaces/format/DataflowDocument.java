package io.millrace.workspaces.format;

import io.millrace.mashup.syntax.Source;
import io.millrace.workspaces.settings.EntitySettings;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a dataflow's file holds, in whichever format it came. The M is not parsed yet.
 *
 * @param loads whether a shared query is loaded; null if the format does not say, so that its value decides
 * @param entities what the file says of each entity
 * @param destinations those of each query that are in the metadata, and not in the M
 */
record DataflowDocument(
        String name,
        String description,
        Source source,
        @Nullable String id,
        @Nullable String culture,
        @Nullable Predicate<String> loads,
        Map<String, EntitySettings> entities,
        Map<String, List<Destinations.Declared>> destinations,
        boolean allowNativeQueries) {

    static DataflowDocument ofSection(String name, Source source) {
        return new DataflowDocument(name, "", source, null, null, null, Map.of(), Map.of(), false);
    }

    DataflowDocument with(Source other) {
        return new DataflowDocument(
                name, description, other, id, culture, loads, entities, destinations, allowNativeQueries);
    }
}
