package io.millrace.mashup.culture;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people write them: with signs, brackets, groups, exponents, a currency symbol or a percent sign. */
public final class NumberParser {
    /** What {@link #plainLong} returns for any other text. */
    public static final long NOT_PLAIN = Long.MIN_VALUE;

    private static final double[] POWERS_OF_TEN = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    /** Digits after these cannot change a double, and would make conversion quadratic. */
    private static final int MAX_DIGITS = 800;

    /** Nordic systems and typeset reports write this in place of the hyphen. */
    private static final char MINUS_SIGN = '\u2212';

    private final String text;
    private final NumberSymbols symbols;
    private int at;
    private boolean signed;
    private boolean negative;
    private boolean inBrackets;
    private boolean bracketed;
    private boolean hasCurrency;
    private boolean hasPercent;
    private boolean endsWithPercent;
    private long powerOfTen;

    private NumberParser(String text, NumberSymbols symbols) {
        this.text = text;
        this.symbols = symbols;
    }

    /** The value of up to 18 digits with an optional minus, which every culture reads alike. Allocates nothing. */
    public static long plainLong(String text) {
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        if (length == start || length - start > 18) {
            return NOT_PLAIN;
        }
        long value = 0;
        for (int i = start; i < length; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return NOT_PLAIN;
            }
            value = value * 10 + digit;
        }
        return start == 1 ? -value : value;
    }

    /** The value of up to 15 digits with an optional minus and decimal separator, else NaN. Allocates nothing. */
    public static double plainDouble(String text, char decimalSeparator) {
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        int point = -1;
        int digits = 0;
        long value = 0;
        for (int i = start; i < length; i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9' && digits < 15) {
                value = value * 10 + (c - '0');
                digits++;
            } else if (c == decimalSeparator && point < 0) {
                point = i;
            } else {
                return Double.NaN;
            }
        }
        if (digits == 0) {
            return Double.NaN;
        }
        // Both operands are exact, so the quotient is correctly rounded.
        double signed = start == 1 ? -value : value;
        return point < 0 ? signed : signed / POWERS_OF_TEN[length - 1 - point];
    }

    /** The exact value as a BigDecimal; a Double for NaN and the infinities; null if the text is not a number. */
    public static @Nullable Number parse(String text, Culture culture) {
        NumberSymbols symbols = culture.numbers();
        BigDecimal exact = new NumberParser(trimmed(text).replace(MINUS_SIGN, '-'), symbols).read();
        if (exact != null) {
            return exact.precision() - exact.scale() > 308 && Double.isInfinite(exact.doubleValue())
                    ? (Number) exact.doubleValue()
                    : exact;
        }
        String word = text.strip();
        if (word.equals("NaN")) {
            return Double.NaN;
        }
        if (word.equals(symbols.infinity())) {
            return Double.POSITIVE_INFINITY;
        }
        return word.equals("-" + symbols.infinity()) ? Double.NEGATIVE_INFINITY : null;
    }

    private static String trimmed(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && Character.isSpaceChar(text.charAt(start))) {
            start++;
        }
        while (end > start && Character.isSpaceChar(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private @Nullable BigDecimal read() {
        readAffixes(true);
        StringBuilder digits = readDigits();
        if (digits.isEmpty()) {
            return null;
        }
        readExponent();
        readAffixes(false);
        if (at < text.length() || inBrackets || (bracketed && hasPercent)) {
            return null;
        }
        BigDecimal value = new BigDecimal(digits.toString());
        long magnitude = value.precision() + powerOfTen;
        if (value.signum() == 0 || magnitude < -400) {
            return BigDecimal.ZERO;
        }
        // Anything larger is infinite just the same.
        value = value.scaleByPowerOfTen((int) Math.min(powerOfTen, 400));
        return negative ? value.negate() : value;
    }

    private void readAffixes(boolean leading) {
        while (at < text.length()) {
            char c = text.charAt(at);
            if (c == ' ' || c >= '\t' && c <= '\r' || isSpace(c) && isSpace(symbols.group())) {
                if (leading && signed && !hasCurrency && text.indexOf('%') < 0) {
                    return;
                }
            } else if (!signed && (c == '-' || c == '+' || leading && c == '(')) {
                signed = true;
                negative = c != '+';
                inBrackets = c == '(';
                bracketed = inBrackets;
            } else if (inBrackets && !leading && c == ')') {
                inBrackets = false;
            } else if (!hasPercent && c == '%' && !(leading && hasCurrency)) {
                hasPercent = true;
                endsWithPercent = !leading;
                powerOfTen -= 2;
            } else if (!hasCurrency && !endsWithPercent && text.startsWith(symbols.currency(), at)) {
                hasCurrency = true;
                at += symbols.currency().length() - 1;
            } else {
                return;
            }
            at++;
        }
    }

    private StringBuilder readDigits() {
        StringBuilder digits = new StringBuilder();
        boolean afterPoint = false;
        for (; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c >= '0' && c <= '9') {
                if (digits.length() == 1 && digits.charAt(0) == '0') {
                    digits.setLength(0);
                }
                if (digits.length() < MAX_DIGITS) {
                    digits.append(c);
                } else {
                    powerOfTen++;
                }
                powerOfTen -= afterPoint ? 1 : 0;
            } else if (c == symbols.decimal() && !afterPoint) {
                afterPoint = true;
            } else if (afterPoint || digits.isEmpty() || !isGroupSeparator(c)) {
                break;
            }
        }
        return digits;
    }

    private boolean isGroupSeparator(char c) {
        char group = symbols.group();
        return c == group || isSpace(group) && isSpace(c) || group == '’' && c == '\'';
    }

    private static boolean isSpace(char c) {
        return c == ' ' || c == '\u00a0' || c == '\u202f';
    }

    private void readExponent() {
        if (!text.regionMatches(true, at, "e", 0, 1)) {
            return;
        }
        boolean minus = text.startsWith("-", at + 1);
        int start = minus || text.startsWith("+", at + 1) ? at + 2 : at + 1;
        long exponent = 0;
        for (int i = start; i < text.length() && text.charAt(i) >= '0' && text.charAt(i) <= '9'; i++) {
            exponent = Math.min(exponent * 10 + text.charAt(i) - '0', Integer.MAX_VALUE);
            at = i + 1;
        }
        powerOfTen += minus ? -exponent : exponent;
    }
}
