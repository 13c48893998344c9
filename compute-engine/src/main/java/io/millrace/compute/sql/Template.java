package io.millrace.compute.sql;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;

/** An operator of our own. Calcite knows nothing of its meaning, and so cannot simplify it into something else. */
final class Template extends SqlSpecialOperator {
    private static final int TIGHTEST = 200;
    private static final int TIGHTER_THAN_STANDARD_OPERATORS = 150;
    private static final Pattern OPERAND = Pattern.compile("\\{(\\d{1,4})}");

    private final int[] times;
    final boolean condition;

    /** @param text SQL in which {0}, {1} and so on stand for the operands, if there are any */
    Template(String text) {
        this(text, false);
    }

    /** @param condition whether it is a condition and no value, in a dialect that tells them apart */
    Template(String text, boolean condition) {
        super(text, SqlKind.OTHER_FUNCTION, TIGHTEST, true, null, null, null);
        int[] operands = OPERAND.matcher(text)
                .results()
                .mapToInt(match -> Integer.parseInt(match.group(1)))
                .toArray();
        this.condition = condition;
        this.times = new int[Arrays.stream(operands).max().orElse(-1) + 1];
        Arrays.stream(operands).forEach(operand -> times[operand]++);
    }

    int timesWritten(int operand) {
        return operand < times.length ? times[operand] : 0;
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrec, int rightPrec) {
        String text = getName();
        int written = 0;
        Matcher operand = OPERAND.matcher(text);
        while (call.operandCount() > 0 && operand.find()) {
            if (operand.start() > 0) {
                writer.print(text.substring(written, operand.start()));
                writer.setNeedWhitespace(false);
            }
            call.operand(Integer.parseInt(operand.group(1)))
                    .unparse(writer, TIGHTER_THAN_STANDARD_OPERATORS, TIGHTER_THAN_STANDARD_OPERATORS);
            writer.setNeedWhitespace(false);
            written = operand.end();
        }
        writer.print(text.substring(written));
        writer.setNeedWhitespace(true);
    }
}
