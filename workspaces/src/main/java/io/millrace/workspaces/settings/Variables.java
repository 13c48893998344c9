package io.millrace.workspaces.settings;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code ${NAME}} in the values of settings. */
public final class Variables {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    private Variables() {}

    /** @param valueOf gives a variable's value, or throws if it is not set or may not be read */
    public static String expand(String text, UnaryOperator<String> valueOf) {
        return VARIABLE.matcher(text).replaceAll(name -> Matcher.quoteReplacement(valueOf.apply(name.group(1))));
    }
}
