package io.millrace.server.reading;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code $filter} of a list of workspaces: comparisons and text tests on their fields, with and, or and not. */
public final class ODataFilter {
    private static final Pattern TOKEN = Pattern.compile("\\s*('[^']*+(?:''[^']*+)*+'|[(),]|[\\w-]+)\\s*");
    private static final int LONGEST = 2000;

    private final String text;
    private final Map<String, String> fields;
    private final Deque<String> tokens = new ArrayDeque<>();

    private ODataFilter(String text, Map<String, String> fields) {
        this.text = text;
        this.fields = fields;
        Matcher token = TOKEN.matcher(text);
        for (int at = 0; at < text.length(); at = token.end()) {
            if (text.length() > LONGEST || !token.region(at, text.length()).lookingAt()) {
                throw wrong();
            }
            tokens.add(token.group(1));
        }
    }

    /** @param fields by their names in lower case */
    public static boolean matches(String text, Map<String, String> fields) {
        ODataFilter filter = new ODataFilter(text, fields);
        boolean matches = filter.any();
        if (!filter.tokens.isEmpty()) {
            throw filter.wrong();
        }
        return matches;
    }

    private boolean any() {
        boolean result = all();
        while (take("or")) {
            result |= all();
        }
        return result;
    }

    private boolean all() {
        boolean result = test();
        while (take("and")) {
            result &= test();
        }
        return result;
    }

    private boolean test() {
        if (take("not")) {
            return !test();
        }
        if (take("(")) {
            return before(")", any());
        }
        if (take("contains")) {
            return function(String::contains);
        }
        if (take("startswith")) {
            return function(String::startsWith);
        }
        if (take("endswith")) {
            return function(String::endsWith);
        }
        String left = operand();
        boolean equal = take("eq");
        if (!equal && !take("ne")) {
            throw wrong();
        }
        return left.equalsIgnoreCase(operand()) == equal;
    }

    private boolean function(BiPredicate<String, String> test) {
        String whole = before(",", argument());
        return test.test(whole.toLowerCase(Locale.ROOT), before(")", operand()).toLowerCase(Locale.ROOT));
    }

    private String argument() {
        before("(", true);
        return operand();
    }

    /** Names are unique whatever their case, so case never matters, and the functions that change it do nothing. */
    private String operand() {
        if (take("tolower") || take("toupper")) {
            return before(")", argument());
        }
        String token = Optional.ofNullable(tokens.poll()).orElseThrow(this::wrong);
        if (token.startsWith("'")) {
            return token.substring(1, token.length() - 1).replace("''", "'");
        }
        return token.matches("true|false|[\\p{XDigit}-]{36}")
                ? token
                : Optional.ofNullable(fields.get(token.toLowerCase(Locale.ROOT)))
                        .orElseThrow(this::wrong);
    }

    private <T> T before(String token, T result) {
        if (!take(token)) {
            throw wrong();
        }
        return result;
    }

    private boolean take(String token) {
        return token.equalsIgnoreCase(tokens.peek()) && tokens.poll() != null;
    }

    private Refusal wrong() {
        return ErrorCode.INVALID_REQUEST.because("The $filter " + text
                + " is not understood. Use name eq 'x', id eq 'x' or contains(name,'x'), with and, or and not.");
    }
}
