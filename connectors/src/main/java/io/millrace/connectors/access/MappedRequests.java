package io.millrace.connectors.access;

import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.source.WebRequest;
import io.millrace.mashup.value.Fault;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each web request that is mapped to a folder a file of its own, so that no page is taken for another. */
final class MappedRequests {
    /** These say who asks and in what form, and not what for. */
    private static final Set<String> INCIDENTAL_HEADERS =
            Set.of("accept", "accept-encoding", "authorization", "cache-control", "content-type", "user-agent");

    private final Map<Path, String> requestByFile = new ConcurrentHashMap<>();

    /** What may follow a file's name to make it the answer to this request alone, the most exact first. */
    static List<String> suffixes(WebRequest request) {
        List<String> suffixes = new ArrayList<>();
        String code = codeOf(request);
        if (!code.isEmpty()) {
            suffixes.add("@" + code);
        }
        String query = queryOf(request);
        if (!query.isEmpty()) {
            suffixes.add("@" + Addresses.legalized(query).replace("/", "%2F"));
        }
        return suffixes;
    }

    /**
     * Refuses a file that has answered another request.
     *
     * @param name the name that the request's path alone gives
     */
    void claim(Path file, WebRequest request, String name) {
        if (request.method().equals("HEAD")) {
            return;
        }
        String code = codeOf(request);
        String earlier = requestByFile.putIfAbsent(file, code);
        if (earlier != null && !earlier.equals(code)) {
            throw new Fault(
                    Fault.Reason.DEFINITION,
                    "Requests for " + Addresses.shown(request.url())
                            + " that differ in their query, headers or content "
                            + "would all get the file " + file
                            + ". Save each answer beside it, named with its query, as in '"
                            + name + "@page=2'. One of these requests also takes the name '" + name + "@"
                            + (code.isEmpty() ? earlier : code) + "'.");
        }
    }

    private static String queryOf(WebRequest request) {
        String[] parts = request.url().split("#", 2)[0].split("\\?", 2);
        return parts.length == 2 ? parts[1] : "";
    }

    /** A digest of all but the path, which can be shown where a query's secrets cannot. Empty for a plain request. */
    private static String codeOf(WebRequest request) {
        Map<String, String> headers = new TreeMap<>();
        request.headers().forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
        headers.keySet().removeAll(INCIDENTAL_HEADERS);
        request.excludedFromCacheKey().forEach(name -> headers.remove(name.toLowerCase(Locale.ROOT)));
        String query = queryOf(request);
        if (query.isEmpty() && headers.isEmpty() && request.content() == null) {
            return "";
        }
        String content = request.content() == null
                ? ""
                : Base64.getEncoder().encodeToString(request.content().bytes());
        byte[] all = String.join("\n", query, headers.toString(), content).getBytes(StandardCharsets.UTF_8);
        return UUID.nameUUIDFromBytes(all).toString().replace("-", "").substring(0, 12);
    }
}
