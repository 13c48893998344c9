package io.millrace.streaming.definition;

import io.millrace.streaming.event.Field;
import io.millrace.streaming.operator.IntervalJoin;
import io.millrace.streaming.operator.LookupJoin;
import io.millrace.streaming.operator.Pairing;
import io.millrace.workspaces.settings.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads a join. */
final class JoinStep {
    private JoinStep() {}

    /** @param table whether the right side is an entity, which has no time */
    static PlanNode.Shaped of(Setting setting, List<Field> left, List<Field> right, boolean table) {
        setting.allowing(("with type on leftPrefix rightPrefix" + (table ? "" : " within unit")).split(" "));
        Setting on = setting.get("on");
        boolean paired = on.isMapping();
        List<Setting> pairs = paired ? on.values() : on.items();
        int[] leftKeys = pairs.stream()
                .mapToInt(pair -> WindowSteps.scalar(pair, paired ? pair.name() : pair.nonBlank(), left))
                .toArray();
        int[] rightKeys = WindowSteps.keys(pairs, right);
        for (int i = 0; i < pairs.size(); i++) {
            Field one = left.get(leftKeys[i]);
            Field other = right.get(rightKeys[i]);
            if (one.type().kind() != other.type().kind()) {
                throw pairs.get(i)
                        .error("'" + one.name() + "' is " + one.type().label() + " and '" + other.name() + "' is "
                                + other.type().label() + ", so they would never match. Give them one type.");
            }
        }

        String leftPrefix = setting.get("leftPrefix").or("left_", Setting::text);
        String rightPrefix = setting.get("rightPrefix").or("right_", Setting::text);
        List<Field> fields = new ArrayList<>(left.stream()
                .map(field -> field.named(leftPrefix + field.name()))
                .toList());
        int[] kept = IntStream.range(0, right.size())
                .filter(position -> IntStream.range(0, rightKeys.length)
                        .noneMatch(i -> rightKeys[i] == position
                                && fields.get(leftKeys[i])
                                        .name()
                                        .equalsIgnoreCase(rightPrefix
                                                + right.get(position).name())))
                .toArray();
        IntStream.of(kept).mapToObj(right::get).forEach(field -> fields.add(field.named(rightPrefix + field.name())));
        PlanNode.requireDistinct(fields, setting, "Set leftPrefix and rightPrefix apart.");

        boolean outer = !setting.get("type")
                .or("inner", type -> type.choice("inner", "leftOuter", "left"))
                .equals("inner");
        Pairing pairing = new Pairing(leftKeys, rightKeys, kept, outer);
        if (table) {
            if (pairs.isEmpty()) {
                throw setting.error("A join with an entity needs 'on', such as 'on: {station: Id}'.");
            }
            return new PlanNode.Shaped(fields, "", () -> new LookupJoin(pairing));
        }
        List<Setting> bounds = setting.get("within").items();
        if (bounds.isEmpty() || bounds.size() > 2) {
            throw setting.get("within")
                    .mustBe("how long after the left event the right one may come, such as 15m or [-5m, 15m]");
        }
        long least = bounds.size() == 1 ? 0 : Lengths.offset(bounds.get(0));
        long most = Lengths.offset(bounds.get(bounds.size() - 1));
        long unit = setting.get("unit").or(1L, Lengths::window);
        if (least > most || least % unit != 0 || most % unit != 0) {
            throw setting.get("within").mustBe("a range from earlier to later, in whole units");
        }
        String state = "join" + Field.declaration(left) + Field.declaration(right) + Arrays.toString(leftKeys)
                + Arrays.toString(rightKeys) + List.of(least, most, unit);
        return new PlanNode.Shaped(fields, state, () -> new IntervalJoin(pairing, least, most, unit));
    }
}
