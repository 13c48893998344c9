package io.millrace.compute.scalar;

import io.millrace.compute.sql.Op;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.TextValue;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** The functions that take text apart at a delimiter. */
final class DelimiterTwins {
    private static final int MOST_SKIPPED = 20;

    private DelimiterTwins() {}

    static void declare(Map<String, Invocation.Twin> twins) {
        twins.put("Text.BeforeDelimiter", call -> side(call, call.text(0), 1, 2, true));
        twins.put("Text.AfterDelimiter", call -> side(call, call.text(0), 1, 2, false));
        twins.put("Text.BetweenDelimiters", call -> {
            boolean backwards = isLast(call, 4);
            return side(call, side(call, call.text(0), 1, 3, backwards), 2, 4, !backwards);
        });
        twins.put("Text.Split", call -> {
            throw call.refusal("that is not followed by a position, such as {0},");
        });
    }

    /** Text.Split(text, delimiter){index}, which is an error past the last piece unless it is optional. */
    static Scalar piece(Invocation split, int index, boolean optional) {
        if (index > MOST_SKIPPED) {
            throw split.refusal("with so many pieces");
        }
        Scalar text = split.text(0);
        RexNode piece = pieces(split, text, 1).piece(index);
        Scalar result = split.scalars().strict(ColumnType.TEXT, piece, text);
        return split.scalars().erringIf(result, split.sql().isNull(optional ? text.value() : piece));
    }

    private static Scalar side(Invocation call, Scalar text, int delimiter, int index, boolean before) {
        Pieces pieces = pieces(call, text, delimiter);
        boolean last = isLast(call, index);
        if (last && canOverlap(call.constant(delimiter).asText())) {
            throw call.refusal("from the end with a delimiter that can overlap itself");
        }
        int skipped = last || call.constant(index).isNull() ? 0 : call.whole(index, 0, MOST_SKIPPED);
        RexNode piece = last
                ? (before ? pieces.beforeLast() : pieces.afterLast())
                : before ? pieces.before(skipped) : pieces.after(skipped);
        RexNode empty = call.sql().text("");
        RexNode value = before == last
                ? call.sql().call(Op.COALESCE, ColumnType.TEXT, piece, empty)
                : call.sql()
                        .call(
                                Op.COALESCE,
                                ColumnType.TEXT,
                                call.sql().call(Op.COALESCE, ColumnType.TEXT, piece, text.value()),
                                empty);
        return call.scalars().strict(ColumnType.TEXT, value, text);
    }

    private static boolean isLast(Invocation call, int index) {
        return call.constant(index) instanceof ListValue
                && Literals.write(call.constant(index)).equals("{0, 1}");
    }

    /** M finds occurrences from the left, and a pattern finds the last one wherever it starts. */
    private static boolean canOverlap(String delimiter) {
        return IntStream.range(1, delimiter.length()).anyMatch(at -> delimiter.startsWith(delimiter.substring(at)));
    }

    private static Pieces pieces(Invocation call, Scalar text, int delimiter) {
        if (call.constant(delimiter) instanceof TextValue given) {
            return new Pieces(call.sql(), text.value(), given.text());
        }
        throw call.refusal("with this delimiter");
    }
}
