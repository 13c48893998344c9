package io.millrace.mashup.value;

import java.time.OffsetDateTime;
import java.util.Arrays;

/** The default order of values, as in {@code Value.Compare} and in sorting. */
public final class Ordering {
    private Ordering() {}

    /** Negative, zero or positive. Null comes first, text is ordinal, and structured values have no order. */
    public static int compare(Value a, Value b) {
        Kind kind = a.kind();
        if (kind != b.kind()) {
            if (!a.isNull() && !b.isNull() && (kind.isStructured() || b.kind().isStructured())) {
                throw unordered(a, b);
            }
            return kind.compareTo(b.kind());
        }
        return switch (kind) {
            case NULL -> 0;
            case NUMBER -> ((NumberValue) a).compare((NumberValue) b);
            case TEXT -> a.asText().compareTo(b.asText());
            case LOGICAL -> Boolean.compare(a.asLogical(), b.asLogical());
            case DATE -> ((DateValue) a).date().compareTo(((DateValue) b).date());
            case TIME -> ((TimeValue) a).time().compareTo(((TimeValue) b).time());
            case DATETIME -> ((DateTimeValue) a).dateTime().compareTo(((DateTimeValue) b).dateTime());
            case DATETIMEZONE ->
                OffsetDateTime.timeLineOrder()
                        .compare(((DateTimeZoneValue) a).dateTime(), ((DateTimeZoneValue) b).dateTime());
            case DURATION -> Long.compare(((DurationValue) a).ticks(), ((DurationValue) b).ticks());
            case BINARY ->
                Arrays.compareUnsigned(a.asBinary().bytes(), b.asBinary().bytes());
            default -> throw unordered(a, b);
        };
    }

    private static MError unordered(Value a, Value b) {
        return MError.expression(
                "There is no order between " + Literals.describe(a) + " and " + Literals.describe(b) + ".");
    }

    /** The larger or the lesser of the best value so far, which is null at first, and the next. A tie keeps the earlier. */
    public static Value extreme(Value best, Value next, boolean largest) {
        return best.isNull() || Integer.signum(compare(next, best)) == (largest ? 1 : -1) ? next : best;
    }
}
