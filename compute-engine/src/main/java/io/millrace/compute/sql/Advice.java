package io.millrace.compute.sql;

/** How to restore a fold that broke. */
public enum Advice {
    /** Nothing is to be gained. */
    NONE(""),
    TURN_ENGINE_ON("Set computeEngine to optimized in the dataflow's settings."),
    REMOVE_STOP_FOLDING("Remove Table.StopFolding, or move it after this step."),
    RESTORE_EARLIER_STEP("Restore the fold of the step that it follows, or move this step before that one."),
    CORRECT_LINE(
            "Correct that line. If the file must stay as it is, load it in an entity of its own, so that only the read is slow."),
    TRUST_FILES("If these files come from no stranger, have an admin list their folder under trustedPaths."),
    MORE_MEMORY("Raise --memory, or run fewer entities at once with --parallel."),
    LEAVE_H2("Use --engine auto, or duckdb."),
    CLEAN_VALUES(
            "Remove or replace errors in the step after the one that makes them, or clean the odd values in an earlier entity."),
    ONE_TYPE("Give these columns one type with Table.TransformColumnTypes before this step."),
    EXPAND_AT_ONCE(
            "Expand or aggregate the nested column in the very next step, and name the columns that the function reads."),
    EXPAND_ONE(
            "If a later step expands it, that step has the cause. Otherwise expand one such column, and take other cells directly, as in Table.Max(_, \"Day\")[Name]."),
    COLUMN_FOR_EACH_FIELD("Add each field as a column of its own, in place of a record that is then expanded."),
    TOTAL_BESIDE_ROWS("Make that value a column of the group, beside all its rows, and use it after the expansion."),
    COMPARE_A_COLUMN("Add a column with the value to compare, such as its Text.Upper, and use that column."),
    DROP_OFFSET("Convert the column with DateTime.From in the entity that stores it."),
    REWRITE(
            "Write it with the functions in docs/folding.md, or move it after the filters and groups, where it has fewer rows.");

    private final String text;

    Advice(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }
}
