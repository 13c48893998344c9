package io.millrace.compute.sql;

import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** The values of one session's statements, for a target to which they go as bound parameters. */
public final class Parameters {
    /** No name can hold NUL, so a marker made of it is never mistaken for one. */
    private static final Pattern MARKER = Pattern.compile("\0(\\d+)\0");

    private final List<Value> values = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();

    /** A statement with question marks, and what they stand for. */
    public record Bound(String sql, List<Value> values) {}

    String markerFor(Value value) {
        int position = positions.computeIfAbsent(Literals.write(value), spelling -> values.size());
        if (position == values.size()) {
            values.add(value);
        }
        return "\0" + position + "\0";
    }

    /** The value that an expression is, if it is a parameter. */
    public Optional<Value> valueOf(RexNode node) {
        Matcher marker = MARKER.matcher(
                node instanceof RexCall call && call.getOperands().isEmpty()
                        ? call.getOperator().getName()
                        : "");
        return marker.find() ? Optional.of(values.get(Integer.parseInt(marker.group(1)))) : Optional.empty();
    }

    public Bound bind(String sql) {
        List<Value> inOrder = new ArrayList<>();
        String text = MARKER.matcher(sql).replaceAll(marker -> {
            inOrder.add(values.get(Integer.parseInt(marker.group(1))));
            return "?";
        });
        return new Bound(text, inOrder);
    }
}
