package io.millrace.streaming.definition;

import io.millrace.mashup.eval.Environment;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldType;
import io.millrace.streaming.operator.Grouping;
import io.millrace.streaming.operator.HoppingWindows;
import io.millrace.streaming.operator.Measure;
import io.millrace.streaming.operator.RowFunction;
import io.millrace.streaming.operator.RunningAggregate;
import io.millrace.streaming.operator.SessionWindows;
import io.millrace.streaming.operator.SlidingWindows;
import io.millrace.workspaces.settings.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the steps that aggregate. */
final class WindowSteps {
    static final String WINDOW_END = "WindowEnd";

    private static final Pattern CALL = Pattern.compile("(\\w+) *\\( *(.*?) *(?:, *([-\\d.]+) *)?\\)");
    private static final long MOST_HOPS = 100_000;

    private WindowSteps() {}

    static PlanNode.Shaped groupBy(Setting setting, List<Field> fields) {
        setting.allowing("keys", "window", "aggregates");
        int[] keys = keys(setting.get("keys").items(), fields);
        List<Measure> measures = measures(setting, fields);
        List<Field> result =
                new ArrayList<>(IntStream.of(keys).mapToObj(fields::get).toList());
        measures.forEach(measure -> result.add(new Field(measure.name(), measure.resultType())));
        result.add(new Field(WINDOW_END, FieldType.DATETIME));
        PlanNode.requireDistinct(
                result, setting, "Each window adds WindowEnd by itself. Name keys and aggregates apart.");

        Grouping grouping = new Grouping(keys, measures);
        Setting window = setting.get("window");
        if (!window.isMapping()) {
            throw window.mustBe("a window such as {type: tumbling, size: 10s}");
        }
        String type = window.get("type").choice("tumbling", "hopping", "sliding", "session", "snapshot");
        String state = stateKey(fields, keys, measures) + type;
        return switch (type) {
            case "tumbling", "hopping" -> {
                window.allowing((type.equals("hopping") ? "type size hop offset" : "type size offset").split(" "));
                long size = Lengths.window(window.get("size"));
                long hop = type.equals("hopping") ? Lengths.window(window.get("hop")) : size;
                long offset = window.get("offset").or(0L, Lengths::offset);
                if (size / hop > MOST_HOPS) {
                    throw window.error("Each event would be in more than 100,000 windows. Make 'hop' longer.");
                }
                yield new PlanNode.Shaped(
                        result,
                        state + List.of(size, hop, offset),
                        () -> new HoppingWindows(grouping, size, hop, offset));
            }
            case "sliding" -> {
                long size = Lengths.window(window.allowing("type", "size").get("size"));
                yield new PlanNode.Shaped(result, state + size, () -> new SlidingWindows(grouping, size));
            }
            case "session" -> {
                long timeout = Lengths.window(
                        window.allowing("type", "timeout", "maxDuration").get("timeout"));
                long longest = Lengths.window(window.get("maxDuration"));
                yield new PlanNode.Shaped(
                        result,
                        state + List.of(timeout, longest),
                        () -> new SessionWindows(grouping, timeout, longest));
            }
            default -> {
                window.allowing("type");
                yield new PlanNode.Shaped(result, state, () -> new HoppingWindows(grouping, 1, 1, 0));
            }
        };
    }

    static PlanNode.Shaped aggregate(Setting setting, List<Field> fields, Environment environment) {
        setting.allowing("keys", "duration", "filter", "aggregates");
        int[] keys = keys(setting.get("keys").items(), fields);
        List<Measure> measures = measures(setting, fields);
        List<Field> result = new ArrayList<>(fields);
        measures.forEach(measure -> result.add(new Field(measure.name(), measure.resultType())));
        PlanNode.requireDistinct(result, setting, "Give the aggregate another name.");
        long duration = Lengths.window(setting.get("duration"));
        RowFunction filter = setting.get("filter").isSet()
                ? new RowExpression(setting.get("filter"), fields, environment).condition()
                : null;
        // Its state is the events themselves, from which any keys and aggregates can be worked out again.
        return new PlanNode.Shaped(
                result,
                Field.declaration(fields) + "aggregate" + duration,
                () -> new RunningAggregate(new Grouping(keys, measures), duration, filter));
    }

    /**
     * Identifies a step's state. It depends on what the settings mean and not on their spelling, so a cosmetic edit
     * keeps the open windows.
     */
    private static String stateKey(List<Field> fields, int[] keys, List<Measure> measures) {
        return Field.declaration(fields)
                + Arrays.toString(keys)
                + measures.stream()
                        .map(measure -> measure.statistic().name() + measure.field())
                        .toList();
    }

    static int[] keys(List<Setting> names, List<Field> fields) {
        return names.stream()
                .mapToInt(name -> scalar(name, name.nonBlank(), fields))
                .toArray();
    }

    static int scalar(Setting setting, String name, List<Field> fields) {
        int position = FieldNames.position(setting, name, fields);
        if (fields.get(position).type().isNested()) {
            throw setting.error(
                    "'" + name + "' is a " + fields.get(position).type().label()
                            + ", which cannot be compared. Take a field out of it with manageFields first.");
        }
        return position;
    }

    private static List<Measure> measures(Setting step, List<Field> fields) {
        List<Setting> written = step.get("aggregates").values();
        if (written.isEmpty()) {
            throw step.error("It needs aggregates, such as 'aggregates: {events: count()}'.");
        }
        return written.stream().map(setting -> measure(setting, fields)).toList();
    }

    private static Measure measure(Setting setting, List<Field> fields) {
        Matcher call = CALL.matcher(setting.nonBlank().strip());
        if (!call.matches()) {
            throw setting.mustBe("an aggregate such as sum(toll), with quotes around it if it has a comma");
        }
        Measure.Statistic statistic = statistic(setting, call.group(1));
        boolean percentile =
                statistic == Measure.Statistic.PERCENTILECONT || statistic == Measure.Statistic.PERCENTILEDISC;
        String fraction = call.group(3);
        if (percentile ? fraction == null || !fraction.matches("0?\\.\\d+|0|1(\\.0*)?") : fraction != null) {
            throw setting.mustBe(
                    percentile
                            ? "written with a fraction from 0 to 1, such as \"" + call.group(1) + "(toll, 0.95)\""
                            : "written with one field");
        }
        String name = call.group(2).replaceFirst("^\\[(.*)]$", "$1");
        if (statistic == Measure.Statistic.COUNT) {
            return new Measure(
                    setting.name(),
                    statistic,
                    name.matches("\\*?") ? -1 : FieldNames.position(setting, name, fields),
                    FieldType.INT,
                    0);
        }
        int position = scalar(setting, name, fields);
        FieldType type = fields.get(position).type();
        boolean ordering = Set.of(Measure.Statistic.MIN, Measure.Statistic.MAX, Measure.Statistic.PERCENTILEDISC)
                .contains(statistic);
        if (!ordering && !type.isNumber()) {
            throw setting.error(call.group(1) + " needs a number, but '" + name + "' is " + type.label() + ".");
        }
        return new Measure(
                setting.name(), statistic, position, type, fraction == null ? 0 : Double.parseDouble(fraction));
    }

    private static Measure.Statistic statistic(Setting setting, String name) {
        String spelled = switch (name.toUpperCase(Locale.ROOT)) {
            case "AVERAGE" -> "AVG";
            case "MINIMUM" -> "MIN";
            case "MAXIMUM" -> "MAX";
            case "STDDEV" -> "STDEV";
            case "VARIANCE" -> "VAR";
            default -> name.toUpperCase(Locale.ROOT);
        };
        return Stream.of(Measure.Statistic.values())
                .filter(statistic -> statistic.name().equals(spelled))
                .findFirst()
                .orElseThrow(() -> setting.error(
                        "There is no aggregate '" + name + "'. Use count, sum, avg, min, max, stdev, var, "
                                + "stdevP, varP, percentileCont or percentileDisc."));
    }
}
