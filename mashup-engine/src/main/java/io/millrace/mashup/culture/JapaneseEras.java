package io.millrace.mashup.culture;

import java.time.DateTimeException;
import java.time.chrono.JapaneseChronology;
import java.time.chrono.JapaneseEra;
import java.time.format.TextStyle;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Years that are counted from the start of a Japanese era. */
final class JapaneseEras {
    /** The first year of an era is written 元年. */
    private static final Pattern YEAR = Pattern.compile("\\s*(\\p{IsHan}{2})\\s*(元|[0-9]{1,2})(?=\\s*[年/.])");

    private JapaneseEras() {}

    /** Writes a leading year such as 令和6 as 2024. Any other text stays as it is. */
    static String withCommonYear(String text) {
        Matcher year = YEAR.matcher(text);
        if (!year.lookingAt()) {
            return text;
        }
        for (JapaneseEra era : JapaneseEra.values()) {
            if (era.getDisplayName(TextStyle.FULL, Locale.JAPANESE).equals(year.group(1))) {
                int number = year.group(2).equals("元") ? 1 : Integer.parseInt(year.group(2));
                try {
                    return JapaneseChronology.INSTANCE.prolepticYear(era, number) + text.substring(year.end());
                } catch (DateTimeException pastItsEnd) {
                    return text;
                }
            }
        }
        return text;
    }
}
