package io.millrace.mashup.library.text;

import io.millrace.mashup.library.Choices;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Value;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/** Argument handling that the text functions share. */
final class TextArguments {
    /** The longest text that Power Query holds. */
    private static final int MAX_LENGTH = 1 << 28;

    private TextArguments() {}

    /** A count or an offset. */
    static int size(Value number) {
        int size = number.asInt();
        if (size < 0) {
            throw MError.expression("A count or an offset cannot be negative, but this one is " + size + ".", number);
        }
        return size;
    }

    /** Checks the length of text before it is made. */
    static int allowedLength(long length) {
        if (length > MAX_LENGTH) {
            throw new Fault(
                    Fault.Reason.LIMIT,
                    "A text would have " + length + " characters; the limit is " + MAX_LENGTH + ".");
        }
        return (int) length;
    }

    static char character(Value value) {
        String text = value.asText();
        if (text.length() != 1) {
            throw MError.expression("Expected a single character, but found " + Literals.describe(value) + ".", value)
                    .advise("Where several characters are allowed, give them as a list.");
        }
        return text.charAt(0);
    }

    static String delimiter(Value value) {
        if (value.asText().isEmpty()) {
            throw MError.expression("A delimiter must have at least one character.");
        }
        return value.asText();
    }

    static List<String> delimiters(ListValue list) {
        return list.values().stream().map(TextArguments::delimiter).toList();
    }

    /** One character, or a list of them. */
    static IntPredicate characters(Value value) {
        if (!(value instanceof ListValue list)) {
            char only = character(value);
            return c -> c == only;
        }
        BitSet set = new BitSet();
        list.cursor().forEach(item -> set.set(character(item.force())));
        return set::get;
    }

    /** White space as .NET has it, which unlike Java counts no-break spaces. */
    static boolean isWhitespace(int c) {
        return c >= '\t' && c <= '\r' || c == 0x85 || Character.isSpaceChar(c);
    }

    /** The part of a range that lies within the text. */
    static String clamped(String text, long start, long count) {
        return text.substring((int) Math.min(start, text.length()), (int) Math.min(start + count, text.length()));
    }

    /** Reverses UTF-16 units, as Power Query does, even within a surrogate pair. */
    static String reversed(String text) {
        char[] chars = new char[text.length()];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = text.charAt(chars.length - 1 - i);
        }
        return new String(chars);
    }

    static boolean isCsv(Value quoteStyle, boolean otherwise) {
        return Choices.isSecond(quoteStyle, otherwise, "QuoteStyle");
    }
}
