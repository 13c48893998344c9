package io.millrace.connectors.access;

import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.source.Pause;
import io.millrace.mashup.source.WebResponse;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Value;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Sends one request and saves the answer, following redirects. */
final class HttpTransport {
    private static final int MOST_REDIRECTS = 20;
    private static final long POLL_MILLIS = 50;
    private static final long LARGEST_UNPACKED = 64L << 30;
    private static final Set<Integer> REDIRECTS = Set.of(300, 301, 302, 303, 307, 308);
    private static final Set<String> SET_BY_CLIENT =
            Set.of("connection", "content-length", "expect", "host", "upgrade");
    private static final Set<String> SAFE_ELSEWHERE =
            Set.of("accept", "accept-encoding", "accept-language", "content-type", "user-agent");

    private static final class Shared {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(ProxySelector.getDefault())
                .build();
    }

    record Call(String method, URI uri, Map<String, String> headers, byte @Nullable [] content, Duration timeout) {}

    private final ResponseFiles downloads;
    private final AccessPolicy reach;

    HttpTransport(ResponseFiles downloads, AccessPolicy reach) {
        this.reach = reach;
        this.downloads = downloads;
    }

    WebResponse send(Call first, Set<Integer> handledStatuses) throws IOException {
        Call call = first;
        for (int hop = 0; hop <= MOST_REDIRECTS; hop++) {
            WebResponse response = exchange(call);
            String location = response.headers().get("Location");
            if (location == null
                    || !REDIRECTS.contains(response.status())
                    || handledStatuses.contains(response.status())) {
                return response;
            }
            call = redirected(call, location, response.status());
        }
        throw new Fault(
                Fault.Reason.LIMIT,
                shown(first) + " redirected more than " + MOST_REDIRECTS + " times, which is the limit.");
    }

    private static Call redirected(Call call, String location, int status) throws IOException {
        URI target;
        try {
            target = call.uri()
                    .resolve(
                            location.startsWith("?")
                                    ? call.uri().getRawPath() + location
                                    : location.replace(" ", "%20"));
        } catch (IllegalArgumentException e) {
            throw new IOException("it redirects to something that is not a URL", e);
        }
        Map<String, String> headers = new LinkedHashMap<>(call.headers());
        boolean sameOrigin = Objects.equals(target.getScheme(), call.uri().getScheme())
                && Objects.equals(target.getRawAuthority(), call.uri().getRawAuthority());
        if (!sameOrigin) {
            headers.keySet().removeIf(name -> !SAFE_ELSEWHERE.contains(name.toLowerCase(Locale.ROOT)));
        }
        boolean becomesGet = status < 307 && call.content() != null;
        return new Call(
                becomesGet ? "GET" : call.method(),
                target,
                headers,
                becomesGet ? null : call.content(),
                call.timeout());
    }

    private WebResponse exchange(Call call) throws IOException {
        HttpRequest request = request(call);
        reach.checkUrl(call.uri());
        Path body = downloads.newFile();
        CompletableFuture<HttpResponse<Path>> pending =
                Shared.CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofFile(body));
        HttpResponse<Path> response;
        try {
            response = await(pending, body, call);
        } finally {
            pending.cancel(true);
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        response.headers().map().forEach((name, values) -> headers.put(name, String.join(",", values)));
        String encoding = headers.getOrDefault("Content-Encoding", "").toLowerCase(Locale.ROOT);
        boolean packed = Set.of("gzip", "deflate", "br").contains(encoding) && Files.size(body) > 0;
        return new WebResponse(response.statusCode(), headers, packed ? unpack(body, encoding, call) : body);
    }

    private static HttpRequest request(Call call) {
        try {
            HttpRequest.Builder builder = HttpRequest.newBuilder(call.uri())
                    .header("User-Agent", "Millrace")
                    .header("Accept", "*/*")
                    .header("Accept-Encoding", "gzip");
            call.headers().forEach((name, value) -> {
                if (!SET_BY_CLIENT.contains(name.toLowerCase(Locale.ROOT))) {
                    builder.setHeader(name, value);
                }
            });
            byte[] content = call.content();
            return builder.method(
                            call.method(),
                            content == null
                                    ? HttpRequest.BodyPublishers.noBody()
                                    : HttpRequest.BodyPublishers.ofByteArray(content))
                    .build();
        } catch (IllegalArgumentException e) {
            // The exception's own message would quote the header, which may be a secret.
            throw MError.dataFormat(
                    "The request to " + shown(call) + " is not valid. It needs an http or https URL with a host, and "
                            + "headers without line breaks.",
                    Value.NULL);
        }
    }

    /** The time-out counts silence, so a long download that keeps arriving does not hit it. */
    private static HttpResponse<Path> await(CompletableFuture<HttpResponse<Path>> pending, Path body, Call call)
            throws IOException {
        long received = 0;
        long lastProgress = System.nanoTime();
        while (true) {
            try {
                return pending.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillWaiting) {
                Evaluation.checkpoint();
                if (Files.size(body) > received) {
                    received = Files.size(body);
                    lastProgress = System.nanoTime();
                } else if (Duration.ofNanos(System.nanoTime() - lastProgress).compareTo(call.timeout()) > 0) {
                    throw new Fault(
                            Fault.Reason.TIMED_OUT,
                            shown(call) + " was silent for " + call.timeout().toMillis() / 1000.0
                                    + " seconds. Try again later, or raise the Timeout option.");
                }
            } catch (ExecutionException e) {
                throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
            } catch (InterruptedException e) {
                throw Pause.interrupted();
            }
        }
    }

    /** Authors copy a browser's headers, so any of a browser's encodings may come. */
    private static InputStream decoded(InputStream packed, String encoding) throws IOException {
        if (encoding.equals("deflate")) {
            // Servers disagree on whether it has zlib's header.
            packed.mark(1);
            boolean bare = (packed.read() & 0x0f) != 8;
            packed.reset();
            return bare ? new InflaterInputStream(packed, new Inflater(true)) : new InflaterInputStream(packed);
        }
        return encoding.equals("br") ? new BrotliInputStream(packed) : new GZIPInputStream(packed, 1 << 16);
    }

    private Path unpack(Path packed, String encoding, Call call) throws IOException {
        Path plain = downloads.newFile();
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(packed));
                InputStream in = decoded(raw, encoding);
                OutputStream out = Files.newOutputStream(plain)) {
            byte[] buffer = new byte[1 << 16];
            long total = 0;
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                Evaluation.checkpoint();
                total += read;
                if (total > LARGEST_UNPACKED) {
                    throw new Fault(
                            Fault.Reason.LIMIT, "The answer of " + shown(call) + " unpacks past the limit of 64 GB.");
                }
                out.write(buffer, 0, read);
            }
        }
        Files.delete(packed);
        return plain;
    }

    static String shown(Call call) {
        return Addresses.shown(call.uri().toString());
    }
}
