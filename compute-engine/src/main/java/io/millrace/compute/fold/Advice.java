package io.millrace.compute.fold;

import java.util.List;
import java.util.regex.Pattern;

/** Says how to restore a fold, by the reason for which it broke. */
final class Advice {
    private record Remedy(Pattern reason, String text) {
        Remedy(String reason, String text) {
            this(Pattern.compile(reason), text);
        }
    }

    /** The first that fits is given. An empty one means that nothing is to be gained. */
    private static final List<Remedy> REMEDIES = List.of(
            new Remedy(
                    "nothing to gain|collation of its source|list of files|reads no source files|only the mashup engine can|needed none of its rows|come from a database",
                    ""),
            new Remedy("engine is off", "Set computeEngine to optimized in the dataflow's settings."),
            new Remedy("StopFolding", "Remove Table.StopFolding, or move it after this step."),
            new Remedy(
                    "^it follows", "Restore the fold of the step that it follows, or move this step before that one."),
            new Remedy(
                    "is irregular",
                    "Correct that line. If the file must stay as it is, load it in an entity of its own, so that only the read is slow."),
            new Remedy("Out of Memory", "Raise --memory, or run fewer entities at once with --parallel."),
            new Remedy("budget|H2 cannot", "Use --engine auto, or duckdb."),
            new Remedy(
                    "gave up",
                    "Clean the odd values, such as errors or unusual spellings, in an earlier entity, which then stores them plainly."),
            new Remedy(
                    "several types|stands where|cannot compare|can match only on null",
                    "Give these columns one type with Table.TransformColumnTypes before this step."),
            new Remedy(
                    "nested|whole row|relationship|no records",
                    "Expand or aggregate the nested column in the very next step, and name the columns that the function reads."),
            new Remedy(
                    "by a function|comparer|compared by equality",
                    "Add a column with the value to compare, such as its Text.Upper, and use that column."),
            new Remedy("datetimezone", "Convert the column with DateTime.From in the entity that stores it."),
            new Remedy(
                    "",
                    "Write it with the functions in docs/folding.md, or move it after the filters and groups, where it has fewer rows."));

    private Advice() {}

    static String on(String reason) {
        return reason.isEmpty()
                ? ""
                : REMEDIES.stream()
                        .filter(remedy -> remedy.reason().matcher(reason).find())
                        .findFirst()
                        .orElseThrow()
                        .text();
    }
}
