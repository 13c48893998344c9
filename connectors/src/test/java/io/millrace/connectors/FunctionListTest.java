package io.millrace.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.plugin.Plugins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionListTest {
    private static final Path PAGE = Path.of("../docs/functions.md");

    @Test
    void thePageListsWhatIsDeclared() throws IOException {
        String page = page(Plugins.installed().library());
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(PAGE, page);
        }
        assertThat(Files.readString(PAGE))
                .withFailMessage(
                        "docs/functions.md is stale. Run: mvn -pl connectors -am test -Dquick -Dtest=FunctionListTest -Dregenerate=true")
                .isEqualTo(page);
    }

    @Test
    void everyConnectorFunctionIsCalledByATest() throws IOException {
        StringBuilder tests = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("src/test/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                tests.append(Files.readString(file));
            }
        }
        assertThat(Plugins.installed().library().signatures().keySet())
                .filteredOn(name -> !Library.standard().signatures().containsKey(name))
                .isNotEmpty()
                .filteredOn(name -> !Pattern.compile(Pattern.quote(name) + "\\b")
                        .matcher(tests)
                        .find())
                .as("the functions that no test uses")
                .isEmpty();
    }

    private static String page(Library library) {
        Map<String, List<String>> functions = new TreeMap<>();
        Map<String, List<String>> values = new TreeMap<>();
        List<String> unsupported = new ArrayList<>();
        for (String name : new TreeSet<>(library.names())) {
            String family = name.contains(".") ? name.substring(0, name.indexOf('.')) : "Constructors";
            String signature = library.signatures().get(name);
            if (library.isUnsupported(name)) {
                unsupported.add("`" + name + "`");
            } else if (signature != null) {
                functions.computeIfAbsent(family, key -> new ArrayList<>()).add("- `" + signature + "`");
            } else {
                values.computeIfAbsent(family, key -> new ArrayList<>()).add("`" + name + "`");
            }
        }
        StringBuilder page =
                new StringBuilder("# Functions\n\nThe " + library.signatures().size()
                        + " functions of Millrace's M library, then its constants and types, then the names that it knows but does\n"
                        + "not support. `FunctionListTest` writes this page from the library's declarations.\n");
        functions.forEach((family, lines) -> page.append("\n## " + family + "\n\n" + String.join("\n", lines) + "\n"));
        page.append("\n## Constants and types\n\n");
        values.values().forEach(names -> page.append("- " + String.join(", ", names) + "\n"));
        return page + "\n## Not supported\n\n`millrace check` reports each use of these.\n\n"
                + String.join(", ", unsupported) + "\n";
    }
}
