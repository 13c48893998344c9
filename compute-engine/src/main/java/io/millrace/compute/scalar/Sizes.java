package io.millrace.compute.scalar;

import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.Unfoldable;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Translations repeat their operands, so SQL can grow exponentially with nesting. This measures it. */
public final class Sizes {
    private static final int MOST_NODES = 20_000;

    private Sizes() {}

    /** Whether a scalar, written out, has more than so many operators and operands. */
    public static boolean exceeds(Scalar scalar, int nodes) {
        int left = nodes;
        for (RexNode expression : scalar.expressions().toList()) {
            left = remaining(expression, left);
        }
        return left < 0;
    }

    /** Whether repeating an expression costs next to nothing. */
    static boolean isSmall(RexNode expression) {
        return remaining(expression, 3) >= 0;
    }

    static Scalar limited(Scalar scalar) {
        if (exceeds(scalar, MOST_NODES)) {
            throw Unfoldable.because("its function would be too long in SQL; split it over several steps");
        }
        return scalar;
    }

    private static int remaining(RexNode node, int budget) {
        int left = budget - 1;
        if (node instanceof RexCall call) {
            for (int i = 0; i < call.getOperands().size() && left >= 0; i++) {
                int once = left - remaining(call.getOperands().get(i), left);
                left -= once * Expressions.timesWritten(call, i);
            }
        }
        return left;
    }
}
