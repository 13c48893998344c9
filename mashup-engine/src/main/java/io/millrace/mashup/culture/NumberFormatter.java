package io.millrace.mashup.culture;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Writes numbers by .NET's standard format strings, and hands custom ones to {@link CustomNumberFormat}. */
public final class NumberFormatter {
    private static final MathContext DIGITS_15 = new MathContext(15, RoundingMode.HALF_UP);
    private static final MathContext DIGITS_17 = new MathContext(17, RoundingMode.HALF_UP);
    private static final int UNSTATED = -1;

    private NumberFormatter() {}

    /** 15 digits if they read back as the same number, else 17. A whole number that a decimal holds has no exponent. */
    public static String plain(double value, Culture culture) {
        if (value == (long) value && Math.abs(value) < 0x1p63) {
            return Long.toString((long) value);
        }
        if (!Double.isFinite(value)) {
            return notFinite(value, culture);
        }
        String quick = Double.toString(value);
        if (quick.length() <= 16 && quick.indexOf('E') < 0) {
            return quick.replace('.', culture.decimalSeparator());
        }
        BigDecimal exact = new BigDecimal(value);
        BigDecimal brief = exact.round(DIGITS_15);
        if (Math.abs(value) >= 0x1p63 && Math.abs(value) < 0x1p96) {
            return plain(brief.doubleValue() == value ? brief : exact.round(DIGITS_17), culture);
        }
        return brief.doubleValue() == value
                ? general(brief, 15, 'E', culture.numbers())
                : general(exact, 17, 'E', culture.numbers());
    }

    /** All the digits of an exact number, without trailing zeros. */
    public static String plain(BigDecimal value, Culture culture) {
        return value.stripTrailingZeros().toPlainString().replace('.', culture.decimalSeparator());
    }

    /** @throws FormatException if the format is unknown or does not suit the number */
    public static String format(double value, String format, Culture culture) {
        char letter = isStandard(format) ? Character.toUpperCase(format.charAt(0)) : ' ';
        if (letter == 'R') {
            return plain(value, culture);
        }
        boolean wholeOnly = letter == 'D' || letter == 'X';
        if (!Double.isFinite(value)) {
            if (wholeOnly) {
                throw needsWholeNumber(format);
            }
            return notFinite(value, culture);
        }
        BigDecimal exact = new BigDecimal(value);
        if (wholeOnly) {
            return format(exact, format, culture);
        }
        int precision = letter == ' ' ? UNSTATED : precision(format);
        if (format.isEmpty() || letter == 'G' && precision <= 0) {
            return general(exact, 15, format.startsWith("g") ? 'e' : 'E', culture.numbers());
        }
        // .NET first cuts a double to 15 digits, which is why 0.015 rounds up.
        boolean wantsAll = letter == 'E' && precision > 14 || letter == 'G' && precision > 15;
        return format(exact.round(wantsAll ? DIGITS_17 : DIGITS_15), format, culture);
    }

    /** @throws FormatException if the format is unknown or does not suit the number */
    public static String format(BigDecimal value, String format, Culture culture) {
        NumberSymbols symbols = culture.numbers();
        if (format.isEmpty()) {
            return plain(value, culture);
        }
        if (!isStandard(format)) {
            return CustomNumberFormat.format(value, format, symbols);
        }
        int precision = precision(format);
        int decimals = precision == UNSTATED ? 2 : precision;
        char letter = format.charAt(0);
        char exponent = Character.isUpperCase(letter) ? 'E' : 'e';
        return switch (Character.toUpperCase(letter)) {
            case 'C' -> currency(value, precision == UNSTATED ? symbols.currencyDigits() : precision, symbols);
            case 'D' -> {
                String digits = Long.toString(whole(value, format)).replace("-", "");
                yield (value.signum() < 0 ? "-" : "") + padded(digits, precision);
            }
            case 'E' -> scientific(value, precision == UNSTATED ? 6 : precision, exponent, symbols);
            case 'F' -> signed(value, decimals, false, "n", symbols);
            case 'G' -> precision <= 0 ? plain(value, culture) : general(value, precision, exponent, symbols);
            case 'N' -> signed(value, decimals, true, "n", symbols);
            case 'P' -> signed(value.movePointRight(2), decimals, true, symbols.percent(), symbols);
            case 'R' -> plain(value, culture);
            case 'X' -> {
                String digits = padded(hexadecimal(whole(value, format)), precision);
                yield letter == 'X' ? digits.toUpperCase(Locale.ROOT) : digits;
            }
            default ->
                throw new FormatException("The number format '" + format
                        + "' is not known. Use C, D, E, F, G, N, P, R or X, or a pattern such as #,##0.00.");
        };
    }

    private static boolean isStandard(String format) {
        if (format.isEmpty()
                || format.length() > 3
                || format.charAt(0) > 'z'
                || !Character.isLetter(format.charAt(0))) {
            return false;
        }
        return format.chars().skip(1).allMatch(c -> c >= '0' && c <= '9');
    }

    private static int precision(String format) {
        return format.length() == 1 ? UNSTATED : Integer.parseInt(format, 1, format.length(), 10);
    }

    private static String notFinite(double value, Culture culture) {
        return Double.isNaN(value)
                ? "NaN"
                : (value < 0 ? "-" : "") + culture.numbers().infinity();
    }

    private static long whole(BigDecimal value, String format) {
        try {
            return value.longValueExact();
        } catch (ArithmeticException e) {
            throw needsWholeNumber(format);
        }
    }

    private static FormatException needsWholeNumber(String format) {
        return new FormatException("The number format '" + format + "' needs a whole number. Round the number first.");
    }

    /** A negative number is written in two's complement, in the narrowest integer type that holds it. */
    private static String hexadecimal(long value) {
        String digits = Long.toHexString(value);
        if (value >= 0 || value < Integer.MIN_VALUE) {
            return digits;
        }
        return digits.substring(value >= Byte.MIN_VALUE ? 14 : value >= Short.MIN_VALUE ? 12 : 8);
    }

    static String padded(String digits, int width) {
        return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }

    private static String currency(BigDecimal value, int decimals, NumberSymbols symbols) {
        BigDecimal rounded = value.setScale(decimals, RoundingMode.HALF_UP);
        return (rounded.signum() < 0 ? symbols.negativeCurrency() : symbols.positiveCurrency())
                .replace("n", fixed(rounded, true, symbols))
                .replace("$", symbols.currency());
    }

    private static String signed(BigDecimal value, int decimals, boolean grouped, String shape, NumberSymbols symbols) {
        BigDecimal rounded = value.setScale(decimals, RoundingMode.HALF_UP);
        return (rounded.signum() < 0 ? "-" : "") + shape.replace("n", fixed(rounded, grouped, symbols));
    }

    private static String fixed(BigDecimal rounded, boolean grouped, NumberSymbols symbols) {
        String digits = rounded.abs().toPlainString();
        int point = digits.indexOf('.');
        int wholeDigits = point < 0 ? digits.length() : point;
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < wholeDigits; i++) {
            out.append(digits.charAt(i));
            if (grouped && endsGroup(wholeDigits - 1 - i, symbols)) {
                out.append(symbols.group());
            }
        }
        if (point >= 0) {
            out.append(symbols.decimal()).append(digits, point + 1, digits.length());
        }
        return out.toString();
    }

    static boolean endsGroup(int digitsAfter, NumberSymbols symbols) {
        return digitsAfter >= 3 && (digitsAfter - 3) % symbols.laterGroupSize() == 0;
    }

    private static String scientific(BigDecimal value, int decimals, char letter, NumberSymbols symbols) {
        BigDecimal rounded = value.round(new MathContext(decimals + 1, RoundingMode.HALF_UP));
        int exponent = exponent(rounded);
        return signed(rounded.movePointLeft(exponent), decimals, false, "n", symbols) + suffix(letter, exponent, 3);
    }

    private static String general(BigDecimal value, int digits, char letter, NumberSymbols symbols) {
        BigDecimal rounded = value.round(new MathContext(digits, RoundingMode.HALF_UP));
        int exponent = exponent(rounded);
        boolean fixed = exponent >= -4 && exponent < digits;
        BigDecimal shown = fixed ? rounded : rounded.scaleByPowerOfTen(-exponent);
        String text = shown.stripTrailingZeros().toPlainString().replace('.', symbols.decimal());
        return fixed ? text : text + suffix(letter, exponent, 2);
    }

    /** The power of ten of the first digit. */
    static int exponent(BigDecimal value) {
        return value.signum() == 0 ? 0 : value.precision() - value.scale() - 1;
    }

    private static String suffix(char letter, int exponent, int width) {
        return letter + (exponent < 0 ? "-" : "+") + padded(Integer.toString(Math.abs(exponent)), width);
    }
}
