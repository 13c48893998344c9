package io.millrace.workspaces.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTest {
    private static Setting value(String written) {
        return Setting.parse("a: " + written + "\nb: \"other\"", "f.yaml").get("a");
    }

    @ParameterizedTest
    @CsvSource({"500ms, PT0.5S", "10 sec, PT10S", "0, PT0S", "5M, PT5M", "2 hours, PT2H", "999999 days, PT23999976H"})
    void everyFileHasTheSameLengthsOfTime(String written, Duration length) {
        assertThat(value(written).duration()).isEqualTo(length);
    }

    @ParameterizedTest
    @CsvSource({"-1s, zero or longer", "10, a length of time", "999999999999d, less than a million days"})
    void aWrongLengthOfTimeIsRefused(String written, String advice) {
        assertThatThrownBy(() -> value(written).duration()).hasMessageContainingAll("f.yaml:1:1", advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "C:\\temp\\new"                  | C:\\temp\\new
            "C:\\Users\\"                    | C:\\Users\\
            "C:\\\\temp"                     | C:\\temp
            "\\\\host\\share"                | \\\\host\\share
            '[path] = "C:\\temp"'            | [path] = "C:\\temp"
            Text.Contains([path], "C:\\new") | Text.Contains([path], "C:\\new")
            "\\"x\\" = [name]"               | "x" = [name]
            """)
    void backslashesAreKeptInPathsAndInM(String written, String text) {
        assertThat(value(written).text()).isEqualTo(text);
    }

    @Test
    void aCapitalNullIsTextWhereAValueIsNeeded() {
        assertThat(value("NULL").isSet()).isFalse();
        assertThat(value("NULL").text()).isEqualTo("NULL");
    }

    @Test
    void aTabIsNamed() {
        assertThatThrownBy(() -> value("\n\tc: 1")).hasMessageContainingAll("f.yaml:2", "not tabs");
    }
}
