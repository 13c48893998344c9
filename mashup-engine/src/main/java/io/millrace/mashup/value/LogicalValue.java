package io.millrace.mashup.value;

public final class LogicalValue extends Value {
    public static final LogicalValue TRUE = new LogicalValue(true);
    public static final LogicalValue FALSE = new LogicalValue(false);

    private final boolean truth;

    private LogicalValue(boolean truth) {
        super(Kind.LOGICAL);
        this.truth = truth;
    }

    public static LogicalValue of(boolean truth) {
        return truth ? TRUE : FALSE;
    }

    public boolean isTrue() {
        return truth;
    }
}
