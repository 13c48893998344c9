package io.millrace.mashup.library.text;

import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;

/** A field of fixed-width text. */
record TextRange(long offset, long length) {
    /** The length of a field that takes all that there is. */
    static final long REST = Integer.MAX_VALUE;

    static List<TextRange> ofLengths(ListValue lengths) {
        List<TextRange> ranges = new ArrayList<>();
        long offset = 0;
        for (Value length : lengths.values()) {
            ranges.add(new TextRange(offset, TextArguments.size(length)));
            offset += TextArguments.size(length);
        }
        return ranges;
    }

    static List<TextRange> ofPositions(ListValue list) {
        List<Value> positions = list.values();
        List<TextRange> ranges = new ArrayList<>();
        for (int i = 0; i < positions.size(); i++) {
            int offset = TextArguments.size(positions.get(i));
            long length = i + 1 < positions.size() ? TextArguments.size(positions.get(i + 1)) - offset : REST;
            if (length < 0) {
                throw MError.expression("Positions must be in ascending order.", positions.get(i + 1));
            }
            ranges.add(new TextRange(offset, length));
        }
        return ranges;
    }

    static List<TextRange> ofPairs(ListValue pairs) {
        return pairs.values().stream()
                .map(pair -> ofPair(pair.asList().values()))
                .toList();
    }

    private static TextRange ofPair(List<Value> pair) {
        if (pair.size() != 2) {
            throw MError.expression("A range is a list of an offset and a length.");
        }
        return new TextRange(
                TextArguments.size(pair.get(0)), pair.get(1).isNull() ? REST : TextArguments.size(pair.get(1)));
    }
}
