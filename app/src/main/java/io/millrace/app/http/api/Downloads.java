package io.millrace.app.http.api;

import io.millrace.mashup.error.ErrorCode;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;

/** Answers that are files. */
public final class Downloads {
    private Downloads() {}

    static String attachment(String name) {
        return ContentDisposition.attachment()
                .filename(name, StandardCharsets.UTF_8)
                .build()
                .toString();
    }

    /** @param marked whether to begin with the byte order mark, without which Excel opens UTF-8 as a code page */
    public static PrintWriter csv(HttpServletResponse response, String name, boolean marked) throws IOException {
        response.setContentType("text/csv;charset=UTF-8");
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, attachment(name + ".csv"));
        PrintWriter out = new PrintWriter(new BufferedWriter(
                new OutputStreamWriter(response.getOutputStream(), StandardCharsets.UTF_8), 1 << 16));
        out.print(marked ? "\uFEFF" : "");
        return out;
    }

    static boolean isCsv(String format) {
        if (!format.equalsIgnoreCase("csv") && !format.equalsIgnoreCase("json")) {
            throw ErrorCode.INVALID_REQUEST.because("'format' is json or csv, not '" + format + "'.");
        }
        return format.equalsIgnoreCase("csv");
    }
}
