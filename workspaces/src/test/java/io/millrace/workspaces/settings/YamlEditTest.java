package io.millrace.workspaces.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlEditTest {
    @Test
    void onlyTheLinesOfWhatChangesAreTouched() {
        String before = """
                # Owned by finance
                computeEngine: on   # for the dashboard
                schedule:
                    # Before the office opens
                    times:
                      - 06:00
                      - 07:00
                    timeZone: Europe/Oslo

                # Kept for the auditors
                entities:
                  Orders: {onCellError: null, timeout: 1 h}
                """;
        Map<String, Object> patch = Map.of(
                "schedule",
                Map.of("times", List.of("05:30")),
                "entities",
                Map.of("Orders", Collections.singletonMap("timeout", null)));
        assertThat(YamlEdit.patch(before, "Flow.yaml", patch)).isEqualTo("""
                # Owned by finance
                computeEngine: on   # for the dashboard
                schedule:
                    # Before the office opens
                    times: ['05:30']
                    timeZone: Europe/Oslo

                # Kept for the auditors
                entities:
                  Orders:
                    onCellError: 'null'
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "# only a comment",
                "{id: a}",
                "id: a\r\nmap:\r\n",
                "map: {x: y}\nid: a",
                "map:\n  x: >\n    folded\nid: a\n",
                "credentials:\n  db: {user: a, password: ${P}}"
            })
    void anyTextReadsBackFromAnyFile(String before) {
        for (String text : List.of(
                "C:\\Users\\ana",
                "https://a.example/?b=c#d",
                "it's: \"x\"",
                "null",
                " 007 ",
                "- [a]",
                "日本",
                "${NAME}")) {
            Map<String, Object> read = YamlEdit.read(
                    YamlEdit.patch(before, "workspace.yaml", Map.of("map", Map.of(text, text))), "workspace.yaml");
            assertThat(((Map<?, ?>) read.remove("map")).get(text)).isEqualTo(text);
            Map<String, Object> others = YamlEdit.read(before, "workspace.yaml");
            others.remove("map");
            assertThat(read).isEqualTo(others);
        }
    }
}
