package io.millrace.server.notify;

import java.util.regex.Pattern;

/** A run's error as it may leave the server, for a mailbox or a chat that people outside the workspace read. */
final class NoticeText {
    private static final Pattern DOUBLE_QUOTED = Pattern.compile("\".*\"|\".*");
    private static final Pattern SINGLE_QUOTED = Pattern.compile("(?<!\\w)'.*?('(?!\\w)|$)");
    private static final Pattern URL = Pattern.compile("(\\w+://)(?:[^/\\s]*@)?([^/?#\\s]*)\\S*");

    private NoticeText() {}

    /** The first line, without what it quotes and without the paths of URLs. The later lines quote the M. */
    static String of(String error) {
        String line = error.lines().findFirst().orElse("");
        line = DOUBLE_QUOTED.matcher(line).replaceAll("\"...\"");
        line = SINGLE_QUOTED.matcher(line).replaceAll("'...'");
        return URL.matcher(line).replaceAll("$1$2");
    }
}
