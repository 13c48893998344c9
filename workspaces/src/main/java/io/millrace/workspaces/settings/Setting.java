package io.millrace.workspaces.settings;

import com.ibm.icu.util.TimeZone;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.value.Suggestions;
import io.millrace.workspaces.DefinitionException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * One value of a YAML file, which knows its place. Scalars stay as they were typed until a setting says what they
 * should be, so {@code on}, {@code 06:00} and {@code 007} need no quotes.
 */
public final class Setting {
    private static final Pattern QUOTED = Pattern.compile("(?<![^\\s\\[{,])\"([^\"\\r\\n]*\\\\[^\"\\r\\n]*)\"");
    private static final Pattern WINDOWS_PATH = Pattern.compile("([A-Za-z]:|\\.{0,2})\\\\.*");
    private static final Pattern BARE_VARIABLE = Pattern.compile("(?<=: )\\$\\{\\w+}(?= *[,}])");
    private static final Set<String> NOTHING = Set.of("", "~", "null", "Null", "NULL");

    private final String file;
    private final String name;
    private final Optional<Mark> mark;
    private final @Nullable Node node;

    private Setting(String file, String name, Optional<Mark> mark, @Nullable Node node) {
        this.file = file;
        this.name = name;
        this.mark = mark;
        boolean empty = node instanceof ScalarNode scalar && scalar.isPlain() && NOTHING.contains(scalar.getValue());
        this.node = empty ? null : node;
    }

    public static Setting none() {
        return new Setting("", "", Optional.empty(), null);
    }

    /** @param allPaths whether any quoted text may be a path, and not only text that starts like one */
    public static Setting read(Path path, boolean allPaths) {
        return parse(TextFiles.read(path), String.valueOf(path.getFileName()), allPaths);
    }

    public static Setting parse(String text, String file, boolean allPaths) {
        try {
            // Between braces, YAML would take an unquoted ${NAME} for the start of another mapping.
            String yaml = BARE_VARIABLE.matcher(text).replaceAll("'$0'");
            Optional<Node> root =
                    new Compose(LoadSettings.builder().build()).composeString(keepBackslashes(yaml, allPaths));
            return new Setting(file, "the file", root.flatMap(Node::getStartMark), root.orElse(null));
        } catch (MarkedYamlEngineException e) {
            String problem = e.getProblem().contains("TAB") ? "indent with spaces, not tabs" : e.getProblem();
            throw new Setting(file, "", e.getProblemMark(), null).error("This is not valid YAML: " + problem + ".");
        } catch (YamlEngineException e) {
            throw new DefinitionException(file + ": This is not valid YAML: " + e.getMessage() + ".");
        }
    }

    /** People quote Windows paths without doubling the backslashes, and YAML would read a tab into "C:\temp". */
    private static String keepBackslashes(String yaml, boolean allPaths) {
        return QUOTED.matcher(yaml).replaceAll(quoted -> {
            boolean literal = quoted.group().replace("\\\\", "").contains("\\")
                    && (allPaths || WINDOWS_PATH.matcher(quoted.group(1)).matches());
            return Matcher.quoteReplacement(literal ? quoted.group().replace("\\", "\\\\") : quoted.group());
        });
    }

    public String place() {
        return file
                + mark.map(at -> ":" + (at.getLine() + 1) + ":" + (at.getColumn() + 1))
                        .orElse("");
    }

    public DefinitionException error(String message) {
        return new DefinitionException(place() + ": " + message);
    }

    DefinitionException mustBe(String wanted) {
        String found = node instanceof ScalarNode scalar ? ", not '" + scalar.getValue() + "'" : "";
        return error("'" + name + "' must be " + wanted + found + ".");
    }

    public boolean isSet() {
        return node != null;
    }

    /** The entries of a mapping whose keys the user chooses. */
    public Map<String, Setting> entries() {
        Map<String, Setting> entries = new LinkedHashMap<>();
        if (node == null) {
            return entries;
        }
        if (!(node instanceof MappingNode mapping)) {
            // The value is not quoted, since it may be a password that was written in place of a credential.
            throw error("'" + name + "' must be lines of the form 'name: value'.");
        }
        for (NodeTuple tuple : mapping.getValue()) {
            Optional<Mark> at = tuple.getKeyNode().getStartMark();
            String key = new Setting(file, "a name", at, tuple.getKeyNode()).text();
            Setting value = new Setting(file, key, at, tuple.getValueNode());
            if (entries.put(key, value) != null) {
                throw value.error("'" + key + "' is set twice. Remove one of them.");
            }
        }
        return entries;
    }

    /** Refuses keys other than these. */
    public Setting allowing(String... keys) {
        List<String> known = List.of(keys);
        entries().forEach((key, value) -> {
            if (!known.contains(key)) {
                throw value.error(
                        "There is no setting '" + key + "' here. " + DefinitionException.hint("setting", key, known));
            }
        });
        return this;
    }

    public Setting get(String key) {
        return Objects.requireNonNullElseGet(entries().get(key), () -> new Setting(file, key, mark, null));
    }

    public <T> Optional<T> optional(String key, Function<Setting, T> read) {
        return Optional.of(get(key)).filter(Setting::isSet).map(read);
    }

    /** The items of a list. One value alone counts as a list of one. */
    public List<Setting> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new Setting(file, name, item.getStartMark(), item))
                    .toList();
        }
        return isSet() ? List.of(this) : List.of();
    }

    public String text() {
        if (node == null) {
            throw error("'" + name + "' needs a value.");
        }
        if (!(node instanceof ScalarNode scalar)) {
            throw mustBe("a single value");
        }
        return scalar.getValue();
    }

    public boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw mustBe("true or false");
        };
    }

    int number(int least, int most) {
        int number = text().matches("\\d{1,9}") ? Integer.parseInt(text()) : -1;
        if (number < least || number > most) {
            throw mustBe("a whole number from " + least + " to " + most);
        }
        return number;
    }

    /** One of some words, in any case. Gives it as it is spelled among them. */
    public String choice(String... words) {
        return Stream.of(words)
                .filter(text()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> mustBe("one of " + String.join(", ", words)));
    }

    Duration duration() {
        Matcher parts = Pattern.compile("(\\d{1,6}) *(s|seconds?|m|min|minutes?|h|hours?|d|days?)")
                .matcher(text().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw mustBe("a length of time such as '30 seconds', '10 minutes', '2 hours' or '7 days'");
        }
        ChronoUnit unit = switch (parts.group(2).charAt(0)) {
            case 's' -> ChronoUnit.SECONDS;
            case 'm' -> ChronoUnit.MINUTES;
            case 'h' -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
        return Duration.of(Long.parseLong(parts.group(1)), unit);
    }

    ZoneId zone() {
        try {
            return ZoneId.of(text());
        } catch (DateTimeException e) {
            String ofWindows = TimeZone.getIDForWindowsID(text(), null);
            if (ofWindows != null) {
                return ZoneId.of(ofWindows);
            }

            throw error(("'" + text()
                            + "' is not a time zone. Use a name such as Europe/Oslo, UTC or Pacific Standard Time. "
                            + Suggestions.didYouMean(text(), ZoneId.getAvailableZoneIds()))
                    .strip());
        }
    }

    public Culture culture() {
        return Cultures.named(text(), place());
    }

    /** Maps, lists and texts. */
    @Nullable
    Object plain() {
        if (node instanceof MappingNode) {
            return plainEntries();
        }
        if (node instanceof SequenceNode) {
            return items().stream().map(Setting::plain).toList();
        }
        return node == null ? null : text();
    }

    Map<String, @Nullable Object> plainEntries() {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        entries()
                .forEach((key, value) ->
                        plain.put(key, key.equals("onCellError") && !value.isSet() ? "null" : value.plain()));
        return plain;
    }

    /** Whether it is a mapping with each entry on lines of its own. */
    boolean isBlock() {
        return node instanceof MappingNode mapping && mapping.getFlowStyle() == FlowStyle.BLOCK;
    }

    /** The line of its key, counted from 0. */
    int line() {
        return mark.orElseThrow().getLine();
    }

    int column() {
        return mark.orElseThrow().getColumn();
    }

    /** The first line after its value. */
    int endLine() {
        boolean blockList = node instanceof SequenceNode list && list.getFlowStyle() == FlowStyle.BLOCK;
        if (isBlock() || blockList) {
            List<Setting> parts = blockList ? items() : List.copyOf(entries().values());
            return parts.get(parts.size() - 1).endLine();
        }
        Mark end = node == null ? null : node.getEndMark().orElseThrow();
        return end == null ? line() + 1 : end.getLine() + (end.getColumn() == 0 ? 0 : 1);
    }
}
