package io.millrace.streaming.definition;

import io.millrace.streaming.event.Field;
import io.millrace.streaming.operator.Operator;
import io.millrace.workspaces.settings.Setting;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * An input or a step, checked.
 *
 * @param sources the names of what feeds it; none for an input
 * @param stateKey tells whether state that was saved under this name still fits; empty if the step has none
 */
public record PlanNode(
        String name, List<String> sources, List<Field> fields, String stateKey, Supplier<Operator> operator) {
    /** Whether it is a window, a running aggregate or a join over time. */
    public boolean holdsState() {
        return !stateKey.isEmpty();
    }

    /** What a step's own settings make of its sources. */
    record Shaped(List<Field> fields, String stateKey, Supplier<Operator> operator) {}

    /** Refuses names that SQL could not tell apart. */
    static void requireDistinct(List<Field> fields, Setting setting, String advice) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
            if (!seen.add(field.name())) {
                throw setting.error("It would have two fields named '" + field.name() + "'. " + advice);
            }
        }
    }
}
