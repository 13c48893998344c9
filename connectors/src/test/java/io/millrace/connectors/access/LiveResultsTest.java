package io.millrace.connectors.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.Queries;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiveResultsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "DateTime.LocalNow()",
                "DateTimeZone.FixedUtcNow()",
                "Date.IsInCurrentYear(#date(2024, 1, 1))",
                "Number.RandomBetween(1, 2)",
                "Text.NewGuid()",
                "DateTime.From(\"10:30\")",
                "Table.TransformColumnTypes(#table({\"a\"}, {{\"Feb 1\"}}), {\"a\", type date})"
            })
    void theClockAndChanceMakeAResultLive(String query) {
        assertThat(observations(query)).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Date.From(\"2/1/2024\")", "Time.From(\"10:30\")", "DateTimeZone.From(\"2024-02-01 10:30\")"})
    void parsingWhatIsCompleteDoesNot(String query) {
        assertThat(observations(query)).isEmpty();
    }

    private static List<String> observations(String query) {
        try (WorkspaceSources sources = new WorkspaceSources(Path.of(""), Map.of(), Map.of())) {
            sources.readingAs("query", () -> Queries.evaluate(sources, query));
            return sources.observations("query");
        }
    }
}
