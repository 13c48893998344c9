package io.millrace.mashup.culture;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.chrono.ChronoLocalDate;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A .NET standard or custom date and time format string, bound to a culture. */
public final class DateFormat {
    /** A run of one specifier letter, or literal text if the letter is {@link #LITERAL}. */
    record Token(char letter, int count, String text) {}

    static final char LITERAL = '\'';

    private static final String SPECIFIERS = "dfFghHKmMstyz";
    /** Matches what is escaped or quoted too, in order to pass over it. */
    private static final Pattern CAPITALS = Pattern.compile("\\\\.|'[^']*'|\"[^\"]*\"|([YD]+)");

    private static final int MAX_CACHED = 1000;
    private static final Map<String, DateFormat> CACHE = new ConcurrentHashMap<>();

    private final Culture culture;
    private final boolean inUtc;
    private final List<Token> tokens = new ArrayList<>();
    private final boolean hasDayNumber;

    private DateFormat(String format, Culture given) {
        boolean standard = format.length() == 1;
        culture = standard && "oOrRsu".contains(format) ? Culture.INVARIANT : given;
        inUtc = standard && "rRuU".contains(format);
        String pattern = standard ? expand(format.charAt(0), culture.patterns()) : format;
        int at = 0;
        while (at < pattern.length()) {
            at = readToken(pattern, at);
        }
        hasDayNumber = tokens.stream().anyMatch(token -> token.letter() == 'd' && token.count() <= 2);
    }

    /** @throws FormatException if the format string is malformed */
    public static DateFormat of(String format, Culture culture) {
        if (CACHE.size() > MAX_CACHED) {
            CACHE.clear();
        }
        return CACHE.computeIfAbsent(culture.name() + '|' + format, key -> new DateFormat(format, culture));
    }

    /** The format that Date.ToText means, which also takes Y for the year and D for the day. */
    public static String withCapitalsAsSpecifiers(String format) {
        if (format.length() == 1 || (format.indexOf('Y') < 0 && format.indexOf('D') < 0)) {
            return format;
        }
        return CAPITALS.matcher(format)
                .replaceAll(
                        match -> match.group(1) == null ? "$0" : match.group().toLowerCase(Locale.ROOT));
    }

    private static String expand(char letter, DatePatterns patterns) {
        return switch (letter) {
            case 'd' -> patterns.shortDate();
            case 'D' -> patterns.longDate();
            case 'f' -> patterns.longDate() + " " + patterns.shortTime();
            case 'F', 'U' -> patterns.longDate() + " " + patterns.longTime();
            case 'g' -> patterns.shortDate() + " " + patterns.shortTime();
            case 'G' -> patterns.shortDate() + " " + patterns.longTime();
            case 'm', 'M' -> patterns.monthDay();
            case 'o', 'O' -> "yyyy-MM-ddTHH:mm:ss.fffffffK";
            case 'r', 'R' -> "ddd, dd MMM yyyy HH:mm:ss 'GMT'";
            case 's' -> "yyyy-MM-ddTHH:mm:ss";
            case 't' -> patterns.shortTime();
            case 'T' -> patterns.longTime();
            case 'u' -> "yyyy-MM-dd HH:mm:ss'Z'";
            case 'y', 'Y' -> patterns.yearMonth();
            default ->
                throw new FormatException("The date format '" + letter
                        + "' is not a standard format. To use one custom specifier alone, write '%" + letter + "'.");
        };
    }

    private int readToken(String pattern, int at) {
        char c = pattern.charAt(at);
        if (SPECIFIERS.indexOf(c) >= 0) {
            int end = at + 1;
            while (c != 'K' && end < pattern.length() && pattern.charAt(end) == c) {
                end++;
            }
            if ((c == 'f' || c == 'F') && end - at > 7) {
                throw malformed(pattern, "a second has at most 7 decimals");
            }
            tokens.add(new Token(c, end - at, ""));
            return end;
        }
        switch (c) {
            case '\'', '"' -> {
                return readQuoted(pattern, at);
            }
            case '\\', '%' -> {
                if (at + 1 == pattern.length() || c == '%' && pattern.charAt(at + 1) == '%') {
                    throw malformed(pattern, "'" + c + "' needs a character after it");
                }
                if (c == '\\') {
                    literal(pattern.substring(at + 1, at + 2));
                    return at + 2;
                }
            }
            case '/' -> literal(culture.patterns().dateSeparator());
            case ':' -> literal(culture.patterns().timeSeparator());
            default -> literal(String.valueOf(c));
        }
        return at + 1;
    }

    private int readQuoted(String pattern, int open) {
        StringBuilder text = new StringBuilder();
        for (int i = open + 1; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (c == pattern.charAt(open)) {
                literal(text.toString());
                return i + 1;
            }
            text.append(c == '\\' && i + 1 < pattern.length() ? pattern.charAt(++i) : c);
        }
        throw malformed(pattern, "a quote is not closed");
    }

    private void literal(String text) {
        tokens.add(new Token(LITERAL, 0, text));
    }

    private static FormatException malformed(String pattern, String why) {
        return new FormatException("The date format '" + pattern + "' is not valid: " + why + ".");
    }

    /** What the text says, or null unless it has exactly this format. */
    public @Nullable ParsedMoment parse(String text, IntSupplier currentYear) {
        ParsedMoment parsed = new ExactDateParser(text, culture).parse(tokens, currentYear);
        return parsed != null && inUtc ? new ParsedMoment(parsed.date(), parsed.time(), ZoneOffset.UTC) : parsed;
    }

    /** Writes a date and time; the offset is null for a value that has none. */
    public String format(LocalDateTime moment, @Nullable ZoneOffset offset) {
        LocalDateTime shown = inUtc && offset != null ? moment.minusSeconds(offset.getTotalSeconds()) : moment;
        ChronoLocalDate date = inCalendar(shown.toLocalDate());
        StringBuilder out = new StringBuilder();
        for (Token token : tokens) {
            int count = token.count();
            switch (token.letter()) {
                case 'y' -> {
                    int year = date.get(ChronoField.YEAR);
                    append(out, count <= 2 ? year % 100 : year, count);
                }
                case 'M' -> appendMonth(out, date.get(ChronoField.MONTH_OF_YEAR), count);
                case 'd' -> appendDay(out, date, count);
                case 'h' -> append(out, (shown.getHour() + 11) % 12 + 1, Math.min(count, 2));
                case 'H' -> append(out, shown.getHour(), Math.min(count, 2));
                case 'm' -> append(out, shown.getMinute(), Math.min(count, 2));
                case 's' -> append(out, shown.getSecond(), Math.min(count, 2));
                case 'f', 'F' -> appendFraction(out, shown.getNano(), token);
                case 't' -> {
                    DatePatterns patterns = culture.patterns();
                    String half = shown.getHour() < 12 ? patterns.am() : patterns.pm();
                    out.append(half, 0, count == 1 ? Math.min(1, half.length()) : half.length());
                }
                case 'g' -> out.append("A.D.");
                case 'z' -> appendOffset(out, offset == null ? ZoneOffset.UTC : offset, count);
                case 'K' -> {
                    if (offset != null) {
                        appendOffset(out, offset, 3);
                    }
                }
                default -> out.append(token.text());
            }
        }
        return out.toString();
    }

    private ChronoLocalDate inCalendar(LocalDate date) {
        try {
            return culture.patterns().calendar().date(date);
        } catch (DateTimeException e) {
            if (tokens.stream().noneMatch(token -> "yMd".indexOf(token.letter()) >= 0)) {
                return date;
            }
            throw new FormatException("The date " + date + " is outside the calendar of " + culture + ".");
        }
    }

    private void appendMonth(StringBuilder out, int month, int count) {
        if (count <= 2) {
            append(out, month, count);
            return;
        }
        DateNames names = culture.names();
        out.append((count == 3 ? names.shortMonths() : hasDayNumber ? names.monthsAfterDay() : names.months())
                .get(month - 1));
    }

    private void appendDay(StringBuilder out, ChronoLocalDate date, int count) {
        if (count <= 2) {
            append(out, date.get(ChronoField.DAY_OF_MONTH), count);
            return;
        }
        DateNames names = culture.names();
        out.append((count == 3 ? names.shortDays() : names.days()).get(date.get(ChronoField.DAY_OF_WEEK) - 1));
    }

    private static void appendFraction(StringBuilder out, int nanos, Token token) {
        String digits = NumberFormatter.padded(Integer.toString(nanos), 9);
        int end = token.count();
        while (token.letter() == 'F' && end > 0 && digits.charAt(end - 1) == '0') {
            end--;
        }
        if (end == 0 && !out.isEmpty() && out.charAt(out.length() - 1) == '.') {
            out.setLength(out.length() - 1);
        }
        out.append(digits, 0, end);
    }

    private static void appendOffset(StringBuilder out, ZoneOffset offset, int count) {
        int minutes = Math.abs(offset.getTotalSeconds()) / 60;
        append(out.append(offset.getTotalSeconds() < 0 ? '-' : '+'), minutes / 60, Math.min(count, 2));
        if (count > 2) {
            append(out.append(':'), minutes % 60, 2);
        }
    }

    private static void append(StringBuilder out, int number, int width) {
        out.append(NumberFormatter.padded(Integer.toString(number), width));
    }
}
