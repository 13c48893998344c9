package io.millrace.workspaces.settings;

import java.math.BigDecimal;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Converts between YAML and JSON, for the definitions that the API takes and gives in both forms. */
public final class YamlJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int MOST_NODES = 100_000;
    private static final int DEEPEST = 50;

    private int nodes;

    private YamlJson() {}

    /** Reads all of a value, so it also refuses a repeated key or an endless alias anywhere in it. */
    public static JsonNode toJson(Setting setting) {
        return new YamlJson().convert(setting, 0);
    }

    public static String toYaml(JsonNode tree) {
        DumpSettings settings = DumpSettings.builder()
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setSplitLines(false)
                .build();
        return new Dump(settings).dumpToString(JsonMapper.shared().treeToValue(tree, Object.class));
    }

    private JsonNode convert(Setting setting, int depth) {
        if (++nodes > MOST_NODES || depth > DEEPEST) {
            throw setting.error("This is not valid YAML: it is too large, or an alias contains itself.");
        }
        if (setting.isMapping()) {
            ObjectNode object = NODES.objectNode();
            setting.entries().forEach((key, value) -> object.set(key, convert(value, depth + 1)));
            return object;
        }
        if (setting.isList()) {
            ArrayNode array = NODES.arrayNode();
            setting.items().forEach(item -> array.add(convert(item, depth + 1)));
            return array;
        }
        if (!setting.isWritten()) {
            return NODES.nullNode();
        }
        return setting.isUnquoted() ? unquoted(setting.text()) : NODES.stringNode(setting.text());
    }

    /** Anything that JSON would not write the same way is text, so {@code on} and {@code 007} need no quotes. */
    private static JsonNode unquoted(String text) {
        if (text.matches("true|false")) {
            return NODES.booleanNode(text.equals("true"));
        }
        if (text.matches("0|-?[1-9]\\d{0,17}")) {
            return NODES.numberNode(Long.parseLong(text));
        }
        return text.matches("-?(0|[1-9]\\d*)\\.\\d+") ? NODES.numberNode(new BigDecimal(text)) : NODES.stringNode(text);
    }
}
