package io.millrace.app.http.streams;

import io.millrace.app.http.EventStreams;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.Refusal;
import io.millrace.server.accounts.Admission;
import io.millrace.streaming.run.RowFeed;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.springframework.http.HttpHeaders;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** What the routes of streams and of datasets share. */
public final class LiveAnswers {
    private static final int LARGEST_BODY = 16 << 20;
    private static final String RETRY_SECONDS = "2";

    private LiveAnswers() {}

    /** The bytes as they were sent, whatever type the sender calls them. Read them before any parameter. */
    static byte[] body(HttpServletRequest request) throws IOException {
        boolean packed = "gzip".equalsIgnoreCase(request.getHeader(HttpHeaders.CONTENT_ENCODING));
        if (String.valueOf(request.getContentType()).startsWith("multipart/")) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "Send the JSON itself as the body, not a form. With curl, that is --data-binary.");
        }
        try {
            byte[] body = (packed ? new GZIPInputStream(request.getInputStream()) : request.getInputStream())
                    .readNBytes(LARGEST_BODY + 1);
            if (body.length > LARGEST_BODY) {
                throw ErrorCode.TOO_LARGE.because("A request may have 16 MB. Nothing was stored: send it in parts.");
            }
            if (body.length == 0) {
                throw ErrorCode.INVALID_REQUEST.because("The body is empty. Send JSON.");
            }
            return body;
        } catch (ZipException | EOFException cut) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "The body is cut short, or is not the gzip that it is said to be. Nothing was stored.");
        }
    }

    static void storing(HttpServletResponse response, Runnable store) {
        try {
            store.run();
        } catch (Refusal refusal) {
            if (refusal.code() == ErrorCode.TOO_OFTEN) {
                response.setHeader(HttpHeaders.RETRY_AFTER, RETRY_SECONDS);
            }
            throw refusal;
        }
    }

    static SseEmitter rows(EventStreams events, Admission admission, RowFeed feed) {
        // With an id from the start, a client that reconnects before any row has come still misses none.
        return events.follow(
                admission,
                SseEmitter.event().id(Long.toString(feed.position())),
                (wait, send) -> feed.forward(
                        wait,
                        json -> send.accept(SseEmitter.event()
                                .id(Long.toString(feed.position()))
                                .name("rows")
                                .data(json.getBytes(StandardCharsets.UTF_8)))));
    }
}
