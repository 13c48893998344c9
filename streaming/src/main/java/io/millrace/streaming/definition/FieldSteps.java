package io.millrace.streaming.definition;

import io.millrace.mashup.eval.Environment;
import io.millrace.streaming.event.Coercion;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.operator.RowFunction;
import io.millrace.streaming.operator.Stateless;
import io.millrace.workspaces.settings.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads the steps that work on one event at a time. */
final class FieldSteps {
    private record Cell(Field field, RowFunction value) {}

    private FieldSteps() {}

    static PlanNode.Shaped filter(Setting setting, List<Field> fields, Environment environment) {
        RowFunction condition = new RowExpression(setting, fields, environment).condition();
        return new PlanNode.Shaped(fields, "", () -> Stateless.filter(condition));
    }

    static PlanNode.Shaped manageFields(Setting setting, List<Field> fields, Environment environment) {
        setting.allowing("keep", "remove", "add", "rename");
        Map<String, Cell> cells = new LinkedHashMap<>();
        IntStream kept = setting.get("keep").isSet()
                ? setting.get("keep").items().stream().mapToInt(name -> FieldNames.position(name, fields))
                : IntStream.range(0, fields.size());
        kept.forEach(i -> cells.put(fields.get(i).name(), new Cell(fields.get(i), (time, row) -> row[i])));
        setting.get("remove")
                .items()
                .forEach(name -> cells.remove(
                        fields.get(FieldNames.position(name, fields)).name()));
        setting.get("add").values().forEach(added -> cells.put(added.name(), added(added, fields, environment)));
        List<Field> result =
                new ArrayList<>(cells.values().stream().map(Cell::field).toList());
        List<Field> before = List.copyOf(result);
        for (Setting renamed : setting.get("rename").values()) {
            int position = FieldNames.position(renamed, renamed.name(), before);
            result.set(position, before.get(position).named(renamed.nonBlank()));
        }
        if (result.isEmpty()) {
            throw setting.error("No field is left. Keep or add one.");
        }
        PlanNode.requireDistinct(result, setting, "Rename or remove one.");
        List<RowFunction> values = cells.values().stream().map(Cell::value).toList();
        return new PlanNode.Shaped(result, "", () -> Stateless.project(values));
    }

    private static Cell added(Setting setting, List<Field> fields, Environment environment) {
        Setting written =
                setting.isMapping() ? setting.allowing("expression", "type").get("expression") : setting;
        RowExpression expression = new RowExpression(written, fields, environment);
        Field field = setting.isMapping() && setting.get("type").isSet()
                ? new Field(setting.name(), FieldNames.type(setting.get("type")))
                : expression
                        .shape()
                        .orElseThrow(() -> setting.error("The type of '" + setting.name()
                                + "' cannot be told from its expression. Write " + setting.name()
                                + ": {expression: \"...\", type: text}, or with another type."))
                        .named(setting.name());
        RowFunction function = expression.compile();
        return new Cell(field, (time, row) -> Coercion.to(field, function.apply(time, row)));
    }

    static PlanNode.Shaped union(Setting setting, List<List<Field>> sources) {
        if (sources.size() < 2) {
            throw setting.error("A union needs two or more inputs or steps, such as 'union: [north, south]'.");
        }
        List<Field> shared = sources.get(0).stream()
                .filter(field -> sources.stream().allMatch(source -> source.contains(field)))
                .toList();
        if (shared.isEmpty()) {
            throw setting.error(
                    "Its sources share no field of the same name and type. Make them alike with manageFields.");
        }
        List<int[]> positions = sources.stream()
                .map(source -> shared.stream().mapToInt(source::indexOf).toArray())
                .toList();
        return new PlanNode.Shaped(shared, "", () -> Stateless.union(positions));
    }
}
