package io.millrace.connectors.access;

import io.millrace.mashup.source.Addresses;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Settings that apply to every address that starts a certain way. The longest prefix wins. A prefix ends where a
 * segment does, so that {@code C:\Data} does not claim {@code C:\Database}, nor one host another with a longer name.
 */
final class Prefixes<T> {
    private static final Pattern SEGMENT = Pattern.compile("[^/\\\\?]+");

    /** @param rest what follows the prefix, from the separator on */
    record Match<T>(String prefix, T setting, String rest) {}

    private final Map<String, T> settings;

    Prefixes(Map<String, T> settings) {
        this.settings = new LinkedHashMap<>(settings);
    }

    Optional<Match<T>> find(String address) {
        Match<T> best = null;
        for (Map.Entry<String, T> entry : settings.entrySet()) {
            int end = matchedLength(entry.getKey(), address);
            if (end > 0 && (best == null || address.length() - end < best.rest().length())) {
                best = new Match<>(entry.getKey(), entry.getValue(), address.substring(end));
            }
        }
        return Optional.ofNullable(best);
    }

    /** The settings of the prefixes that go on from an address. */
    List<T> under(String address) {
        return settings.entrySet().stream()
                .filter(entry -> matchedLength(address, entry.getKey()) > 0)
                .map(Map.Entry::getValue)
                .toList();
    }

    /** The next segment of each prefix that goes on from an address. */
    List<String> segmentsAfter(String address) {
        List<String> next = new ArrayList<>();
        for (String prefix : settings.keySet()) {
            int end = matchedLength(address, prefix);
            Matcher segment = SEGMENT.matcher(prefix);
            if (end > 0 && segment.find(end)) {
                next.add(Addresses.unescape(segment.group()));
            }
        }
        return next.stream().distinct().sorted().toList();
    }

    private static int matchedLength(String prefix, String address) {
        if (prefix.startsWith("/") != address.startsWith("/") && !address.startsWith("\\")) {
            return 0;
        }
        boolean url = Addresses.isUrl(address);
        boolean exactCase = address.startsWith("/");
        Matcher wanted = SEGMENT.matcher(prefix);
        Matcher found = SEGMENT.matcher(address);
        int end = 0;
        while (wanted.find()) {
            if (!found.find()) {
                return 0;
            }
            String a = url ? Addresses.unescape(wanted.group()) : wanted.group();
            String b = url ? Addresses.unescape(found.group()) : found.group();
            if (exactCase ? !a.equals(b) : !a.equalsIgnoreCase(b)) {
                return 0;
            }
            end = found.end();
        }
        return end;
    }
}
