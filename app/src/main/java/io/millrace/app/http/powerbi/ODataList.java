package io.millrace.app.http.powerbi;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.millrace.mashup.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Optional;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** A list as Power BI wraps it. */
public record ODataList<T>(@JsonProperty("@odata.context") String context, List<T> value) {
    public static final String ROOT = "/v1.0/myorg";

    /** The part of some items that the request's {@code $skip} and {@code $top} choose. */
    public static <T> ODataList<T> of(String set, List<T> items, HttpServletRequest request) {
        return new ODataList<>(
                ServletUriComponentsBuilder.fromContextPath(request).toUriString() + ROOT + "/$metadata#" + set,
                items.stream()
                        .skip(option(request, "skip", 0))
                        .limit(option(request, "top", Integer.MAX_VALUE))
                        .toList());
    }

    /** Scripts write these with and without the dollar sign. */
    static int option(HttpServletRequest request, String name, int otherwise) {
        String text = Optional.ofNullable(request.getParameter("$" + name)).orElse(request.getParameter(name));
        if (text != null && !text.matches("\\d{1,9}")) {
            throw ErrorCode.INVALID_REQUEST.because("$" + name + " must be a whole number, not '" + text + "'.");
        }
        return text == null ? otherwise : Integer.parseInt(text);
    }
}
