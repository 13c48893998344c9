package io.millrace.workspaces.settings;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Parses YAML, and forgives two things that people write: Windows paths in double quotes, and a bare variable. */
final class YamlParser {
    private static final Pattern QUOTED = Pattern.compile("(?<![^\\s\\[{,])\"([^\"\\r\\n]*\\\\[^\"\\r\\n]*)\"");
    private static final Pattern WINDOWS_PATH = Pattern.compile("(?!\\\\[nrt]\\W)([A-Za-z]:|\\.{0,2})\\\\.*");
    private static final Pattern BARE_VARIABLE = Pattern.compile("(?<=: )\\$\\{\\w+}(?= *[,}])");

    private final String file;
    private final String text;
    private final boolean allPaths;
    /** Stands in for the backslashes of paths while they are parsed, since YAML would read a tab into "C:\temp". */
    private final char backslash;

    YamlParser(String text, String file, boolean allPaths) {
        this.file = file;
        // Between braces, YAML would take an unquoted ${NAME} for the start of another mapping.
        this.text = BARE_VARIABLE.matcher(text).replaceAll("'$0'");
        this.allPaths = allPaths;
        char unused = '\uE000';
        while (unused < '\uF8FF' && text.indexOf(unused) >= 0) {
            unused++;
        }
        this.backslash = unused;
    }

    String file() {
        return file;
    }

    Optional<Node> parse() {
        try {
            try {
                return compose(false);
            } catch (MarkedYamlEngineException unclosed) {
                // A backslash before a quote escapes it, unless the file only makes sense with a path that ends there.
                return compose(true);
            }
        } catch (MarkedYamlEngineException e) {
            throw invalid(e.getProblemMark(), describe(e));
        } catch (YamlEngineException e) {
            throw invalid(Optional.empty(), e.getMessage() + ".");
        } catch (StackOverflowError e) {
            throw invalid(Optional.empty(), "it is nested too deeply.");
        }
    }

    String valueOf(ScalarNode scalar) {
        return scalar.getValue().replace(backslash, '\\');
    }

    SettingException invalid(Optional<Mark> at, String why) {
        return new Setting(this, List.of(), at, null).error("This is not valid YAML: " + why);
    }

    private Optional<Node> compose(boolean pathsMayEndInBackslash) {
        String masked = QUOTED.matcher(text).replaceAll(quoted -> {
            String unescaped = quoted.group(1).replace("\\\\", "");
            boolean path = unescaped.contains("\\")
                    && (pathsMayEndInBackslash || !unescaped.endsWith("\\"))
                    && (allPaths || WINDOWS_PATH.matcher(quoted.group(1)).matches());
            return Matcher.quoteReplacement(path ? quoted.group().replace('\\', backslash) : quoted.group());
        });
        return new Compose(LoadSettings.builder().build()).composeString(masked);
    }

    private String describe(MarkedYamlEngineException failure) {
        String line = failure.getProblemMark()
                .flatMap(at -> text.lines().skip(at.getLine()).findFirst())
                .orElse("");
        if (line.matches(" *\t.*")) {
            return "indent with spaces, not tabs.";
        }
        return failure.getProblem() + "."
                + (line.matches(".*: \\[.*].*") ? " An M expression that starts with [ needs quotes around it." : "");
    }
}
