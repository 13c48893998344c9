package io.millrace.mashup.value;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Explains a missing column when the other columns' names show that the file was saved in another format. */
final class ChangedFileHints {
    private static final Map<String, String> SEPARATORS =
            new TreeMap<>(Map.of(",", "commas", ";", "semicolons", "\t", "tabs", "|", "bars"));

    /** What UTF-8 looks like as Windows-1252, what Windows-1252 looks like as UTF-8, and UTF-16's zeros. */
    private static final Pattern MISDECODED = Pattern.compile("[ÃÂÐÑ][^\\x00-\\x7F]|\uFFFD|\\x00");

    private static final Pattern UNNAMED = Pattern.compile("(Column\\d+|_\\d+)?");
    private static final Pattern DATUM = Pattern.compile("-?\\d[-\\d.,/: ]*(_\\d+)?");

    private ChangedFileHints() {}

    /** A sentence, or empty text if nothing points to a cause. */
    static String likelyCause(String missing, List<String> known) {
        if (known.stream().anyMatch(name -> MISDECODED.matcher(name).find())) {
            return "The names look wrongly decoded: the file's encoding has probably changed, so correct Encoding.";
        }
        for (Map.Entry<String, String> separator : SEPARATORS.entrySet()) {
            if (known.stream().anyMatch(name -> name.contains(separator.getKey()) && name.contains(missing))) {
                return "The file now seems to be separated by " + separator.getValue() + ", so correct Delimiter.";
            }
        }
        long unnamed =
                known.stream().filter(name -> UNNAMED.matcher(name).matches()).count();
        if (unnamed * 2 >= known.size()
                && unnamed > 0
                && !UNNAMED.matcher(missing).matches()) {
            return "The header is probably not on the first row: skip any title or blank rows before promoting headers.";
        }
        long data = known.stream().filter(name -> DATUM.matcher(name).matches()).count();
        return data > 0 && data * 3 >= known.size() && !DATUM.matcher(missing).matches()
                ? "The names look like data: the file has probably lost its header, or too many rows are skipped."
                : "";
    }
}
