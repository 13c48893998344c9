package io.millrace.compute.sql;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** SQL cannot give M's answer here, so the mashup engine must. It never reaches M code or a user as an error. */
public final class Unfoldable extends RuntimeException {
    /** The message with which a statement stops at a cell that fails. */
    public static final String ODD_VALUE = "not as in M";

    private static final long serialVersionUID = 1L;

    private static final String ODD = "a value is an error in M, or one that SQL cannot treat as M does";
    private static final Unfoldable AGAIN = because(Advice.NONE, "its file is read anew, as text");

    private final boolean gaveUp;
    private final Advice advice;

    private Unfoldable(Advice advice, String reason, boolean gaveUp, @Nullable Throwable cause) {
        super(reason, cause, false, false);
        this.advice = advice;
        this.gaveUp = gaveUp;
    }

    /** The plan shows it. The reason is a clause for explain, such as "Text.Proper has no exact SQL twin". */
    public static Unfoldable because(String reason) {
        return because(Advice.REWRITE, reason);
    }

    public static Unfoldable because(Advice advice, String reason) {
        return new Unfoldable(advice, reason, false, null);
    }

    /** For a table that a plan starts from. */
    public static Unfoldable unreadable(Optional<String> source) {
        return because(
                Advice.NONE,
                source.map(name -> "its rows come from " + name + ", a format that only the mashup engine reads")
                        .orElse("only the mashup engine can make or read this table"));
    }

    /** Only running it showed it, and the reason says all that is known. */
    public static Unfoldable gaveUp(String reason, @Nullable Throwable cause) {
        return gaveUp(Advice.NONE, reason, cause);
    }

    public static Unfoldable gaveUp(Advice advice, String reason, @Nullable Throwable cause) {
        return new Unfoldable(advice, reason, true, cause);
    }

    /** No step is to blame: the statement must be made anew, now that more is known of its data. */
    public static Unfoldable again() {
        return AGAIN;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean asksForAnotherTry() {
        return this == AGAIN;
    }

    public static Unfoldable oddValue() {
        return new Unfoldable(Advice.CLEAN_VALUES, ODD, true, null);
    }

    /** @param cells a clause such as: column 'Day' holds "soon" */
    public static Unfoldable oddValue(String cells) {
        return gaveUp(
                Advice.CLEAN_VALUES,
                cells + ", which gives an error in M, or a value that SQL cannot treat as M does",
                null);
    }

    /** Whether a cell failed, and it is not yet known which. */
    public boolean isOddValue() {
        return ODD.equals(getMessage());
    }

    /** The same refusal, met inside a function written in M. */
    public Unfoldable within(String function) {
        return because(advice, "in " + function + ", " + reason());
    }

    public String reason() {
        return (gaveUp ? "the fold gave up: " : "") + getMessage();
    }

    public Advice advice() {
        return advice;
    }

    public boolean hasGivenUp() {
        return gaveUp;
    }
}
