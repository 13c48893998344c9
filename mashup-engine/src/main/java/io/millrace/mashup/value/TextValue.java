package io.millrace.mashup.value;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Text. Long concatenations are joined only when read, so that a chain of {@code &} takes linear time. */
public final class TextValue extends Value {
    public static final TextValue EMPTY = new TextValue("");

    private static final TextValue[] CHARACTERS = IntStream.range(0, 256)
            .mapToObj(c -> new TextValue(Character.toString(c)))
            .toArray(TextValue[]::new);
    private static final int JOIN_AT_ONCE = 256;
    private static final int LONGEST = 1 << 30;

    private record Pair(Object left, Object right, int length) {}

    /** A String, or a Pair of such contents. */
    private Object content;

    private TextValue(Object content) {
        super(Kind.TEXT);
        this.content = content;
    }

    public static TextValue of(String text) {
        return new TextValue(text);
    }

    public static TextValue of(char character) {
        return character < CHARACTERS.length ? CHARACTERS[character] : new TextValue(String.valueOf(character));
    }

    public static Value ofNullable(@Nullable String text) {
        return text == null ? NULL : of(text);
    }

    public String text() {
        return content instanceof String text ? text : join();
    }

    public int length() {
        Object current = content;
        return current instanceof Pair pair ? pair.length() : ((String) current).length();
    }

    /** Whether it survives UTF-8, which half of a surrogate pair does not. */
    public boolean isWellFormed() {
        String text = text();
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                return false;
            }
        }
        return true;
    }

    public TextValue concat(TextValue other) {
        long length = (long) length() + other.length();
        if (length > LONGEST) {
            throw new Fault(Fault.Reason.LIMIT, "A text grew past the limit of " + LONGEST + " characters.");
        }
        return new TextValue(
                length <= JOIN_AT_ONCE ? text().concat(other.text()) : new Pair(content, other.content, (int) length));
    }

    private String join() {
        StringBuilder joined = new StringBuilder(length());
        Deque<Object> pending = new ArrayDeque<>();
        pending.push(content);
        while (!pending.isEmpty()) {
            Object part = pending.pop();
            if (part instanceof Pair pair) {
                pending.push(pair.right());
                pending.push(pair.left());
            } else {
                joined.append((String) part);
            }
        }
        String text = joined.toString();
        content = text;
        return text;
    }
}
