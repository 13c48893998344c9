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
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * One value of a YAML file, which knows its place. Every settings file and stream definition is read through it.
 * Scalars stay as they were typed until a setting says what they should be, so {@code on}, {@code 06:00} and
 * {@code 007} need no quotes. A wrong value throws a {@link SettingException}.
 */
public final class Setting {
    private static final Set<String> NOTHING = Set.of("", "~", "null");
    private static final Pattern LENGTH = Pattern.compile("(-?\\d{1,12}) *([a-z]+)");
    private static final int MOST_DAYS = 1_000_000;

    private final YamlParser source;
    private final List<String> keys;
    private final Optional<Mark> mark;
    private final @Nullable Node node;

    Setting(YamlParser source, List<String> keys, Optional<Mark> mark, @Nullable Node node) {
        this.source = source;
        this.keys = keys;
        this.mark = mark;
        boolean empty = node instanceof ScalarNode scalar && scalar.isPlain() && NOTHING.contains(scalar.getValue());
        this.node = empty ? null : node;
    }

    public static Setting none() {
        return new Setting(new YamlParser("", "", false), List.of(), Optional.empty(), null);
    }

    /** @param allPaths whether any quoted text may be a path, and not only text that starts like one */
    public static Setting read(Path path, boolean allPaths) {
        return parse(TextFiles.read(path), String.valueOf(path.getFileName()), allPaths);
    }

    public static Setting parse(String text, String file) {
        return parse(text, file, false);
    }

    static Setting parse(String text, String file, boolean allPaths) {
        YamlParser source = new YamlParser(text, file, allPaths);
        Optional<Node> root = source.parse();
        return new Setting(source, List.of(), root.flatMap(Node::getStartMark), root.orElse(null));
    }

    /** The key that it is written under. */
    public String name() {
        return keys.isEmpty() ? "the file" : keys.get(keys.size() - 1);
    }

    public String place() {
        return source.file() + (mark.isEmpty() ? "" : ":" + (line() + 1) + ":" + (column() + 1));
    }

    public SettingException error(String message) {
        return new SettingException(place(), keys, mark.isEmpty() ? 1 : line() + 1, message);
    }

    public SettingException mustBe(String wanted) {
        String found = node instanceof ScalarNode ? ", not '" + text() + "'" : "";
        return error("'" + name() + "' must be " + wanted + found + ".");
    }

    /** {@code Null} and {@code NULL} leave an optional setting out, but are text where a value is needed. */
    public boolean isSet() {
        return isWritten() && !(isUnquoted() && text().matches("Null|NULL"));
    }

    boolean isWritten() {
        return node != null;
    }

    boolean isUnquoted() {
        return node instanceof ScalarNode scalar && scalar.isPlain();
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    /** Whether it is a mapping with a key, even one that has no value. */
    public boolean has(String key) {
        return isMapping() && entries().containsKey(key);
    }

    /** The entries of a mapping, in order. */
    public Map<String, Setting> entries() {
        Map<String, Setting> entries = new LinkedHashMap<>();
        if (!isSet()) {
            return entries;
        }
        if (!(node instanceof MappingNode mapping)) {
            // The value is not quoted, since it may be a password that was written in place of a credential.
            throw error("'" + name() + "' must be lines of the form 'name: value'.");
        }
        for (NodeTuple tuple : mapping.getValue()) {
            Optional<Mark> at = tuple.getKeyNode().getStartMark();
            if (!(tuple.getKeyNode() instanceof ScalarNode written)) {
                throw source.invalid(at, "a name must be plain text. Put quotes around it.");
            }
            Setting value = child(source.valueOf(written), at, tuple.getValueNode());
            if (entries.put(value.name(), value) != null) {
                throw value.error("'" + value.name() + "' is set twice. Remove one of them.");
            }
        }
        return entries;
    }

    /** The values of a mapping, in order. Each knows its {@link #name}. */
    public List<Setting> values() {
        return List.copyOf(entries().values());
    }

    private Setting child(String key, Optional<Mark> at, @Nullable Node value) {
        return new Setting(source, Stream.concat(keys.stream(), Stream.of(key)).toList(), at, value);
    }

    /** Refuses keys other than these. */
    public Setting allowing(String... allowed) {
        List<String> known = List.of(allowed);
        entries().forEach((key, value) -> {
            if (!known.contains(key)) {
                throw value.error(
                        "There is no setting '" + key + "' here. " + DefinitionException.hint("setting", key, known));
            }
        });
        return this;
    }

    public Setting get(String key) {
        return Objects.requireNonNullElseGet(entries().get(key), () -> child(key, mark, null));
    }

    public <T> Optional<T> optional(String key, Function<Setting, T> read) {
        return Optional.of(get(key)).filter(Setting::isSet).map(read);
    }

    public <T> T or(T fallback, Function<Setting, T> read) {
        return isSet() ? read.apply(this) : fallback;
    }

    /** The items of a list. One value alone counts as a list of one. */
    public List<Setting> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new Setting(source, keys, item.getStartMark(), item))
                    .toList();
        }
        return isSet() ? List.of(this) : List.of();
    }

    public String text() {
        if (node == null) {
            throw error("'" + name() + "' needs a value.");
        }
        if (!(node instanceof ScalarNode scalar)) {
            throw mustBe("a single value" + (isList() ? ". If it is an M expression, put quotes around it" : ""));
        }
        return source.valueOf(scalar);
    }

    public String nonBlank() {
        if (text().isBlank()) {
            throw error("'" + name() + "' needs a value.");
        }
        return text();
    }

    public boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw mustBe("true or false");
        };
    }

    public int number(int least, int most) {
        long number = text().matches("\\d{1,10}") ? Long.parseLong(text()) : -1;
        if (number < least || number > most) {
            throw mustBe("a whole number from " + least + " to " + most);
        }
        return (int) number;
    }

    /** One of some words, in any case. Gives it as it is spelled among them. */
    public String choice(String... words) {
        return Stream.of(words)
                .filter(text()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> mustBe("one of " + String.join(", ", words)));
    }

    public Duration duration() {
        if (signedDuration().isNegative()) {
            throw mustBe("zero or longer");
        }
        return signedDuration();
    }

    public Duration signedDuration() {
        Matcher parts = LENGTH.matcher(text().equals("0") ? "0s" : text().toLowerCase(Locale.ROOT));
        ChronoUnit unit = switch (parts.matches() ? parts.group(2) : "") {
            case "us", "microsecond", "microseconds" -> ChronoUnit.MICROS;
            case "ms", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
            case "s", "sec", "second", "seconds" -> ChronoUnit.SECONDS;
            case "m", "min", "minute", "minutes" -> ChronoUnit.MINUTES;
            case "h", "hour", "hours" -> ChronoUnit.HOURS;
            case "d", "day", "days" -> ChronoUnit.DAYS;
            default -> throw mustBe("a length of time such as 500ms, 30s, '10 minutes', '2 hours' or '7 days'");
        };
        Duration length = Duration.of(Long.parseLong(parts.group(1)), unit);
        if (length.abs().toDays() >= MOST_DAYS) {
            throw mustBe("less than a million days");
        }
        return length;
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
        if (isMapping()) {
            return plainEntries();
        }
        if (isList()) {
            return items().stream().map(Setting::plain).toList();
        }
        return isSet() ? text() : null;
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
            List<Setting> parts = blockList ? items() : values();
            return parts.get(parts.size() - 1).endLine();
        }
        Mark end = node == null ? null : node.getEndMark().orElseThrow();
        return end == null ? line() + 1 : end.getLine() + (end.getColumn() == 0 ? 0 : 1);
    }
}
