package io.millrace.streaming.definition;

import io.millrace.partitions.live.Micros;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldType;
import io.millrace.workspaces.settings.Setting;
import java.util.List;
import java.util.Locale;

/**
 * How an input's events get their times. Lengths are in microseconds.
 *
 * @param field the position of the field that holds the time; negative to use the arrival
 */
public record TimePolicy(int field, long outOfOrder, long late, long early, long idle, OnLate onLate) {
    public static final long NEVER = Micros.END / 2;

    private static final long USUAL_DISORDER = 5 * Micros.SECOND;

    /** What becomes of an event that is late or behind the watermark. */
    public enum OnLate {
        /** It keeps its time, and is a runtime error in each step for which it is too late. */
        ERROR,
        ADJUST,
        DROP
    }

    static TimePolicy of(Setting input, InputKind kind, List<Field> fields) {
        int field = input.get("timestamp").or(-1, name -> FieldNames.position(name, fields));
        if (field >= 0 && fields.get(field).type() != FieldType.DATETIME) {
            throw input.get("timestamp").mustBe("a field of type datetime");
        }
        OnLate onLate = OnLate.valueOf(input.get("onLate")
                .or("error", action -> action.choice("error", "adjust", "drop"))
                .toUpperCase(Locale.ROOT));
        return new TimePolicy(
                field,
                input.get("outOfOrder").or(field < 0 && !kind.isBrokered() ? 0 : USUAL_DISORDER, Lengths::length),
                input.get("late").or(NEVER, Lengths::lengthOrNever),
                input.get("early").or(300 * Micros.SECOND, Lengths::lengthOrNever),
                input.get("idle").or(30 * Micros.SECOND, Lengths::lengthOrNever),
                onLate);
    }

    public boolean usesArrival() {
        return field < 0;
    }
}
