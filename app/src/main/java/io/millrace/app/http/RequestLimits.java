package io.millrace.app.http;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.Refusal;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Forgives the doubled and trailing slashes that clients send, and bounds each body that is not an upload. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class RequestLimits extends OncePerRequestFilter {
    private static final long LARGEST_BODY = 32L << 20;
    private static final long LARGEST_SIGN_IN = 4096;
    private static final Pattern UPLOAD = Pattern.compile("(?i)/api/workspaces/[^/]+/(files|uploads)(/.*)?");

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String path = request.getRequestURI().replaceAll("/{2,}", "/").replaceFirst("(?<=.)/$", "");
        long limit = UPLOAD.matcher(path).matches()
                ? Long.MAX_VALUE
                : path.equalsIgnoreCase("/api/session") ? LARGEST_SIGN_IN : LARGEST_BODY;
        if (request.getContentLengthLong() > limit) {
            Refusal refusal = tooLarge(limit);
            ErrorAnswers.write(response, 413, refusal.code().word(), String.valueOf(refusal.getMessage()));
            return;
        }
        chain.doFilter(
                new HttpServletRequestWrapper(request) {
                    @Override
                    public String getRequestURI() {
                        return path;
                    }

                    @Override
                    public ServletInputStream getInputStream() throws IOException {
                        return new Bounded(super.getInputStream(), limit);
                    }
                },
                response);
    }

    private static Refusal tooLarge(long limit) {
        return ErrorCode.TOO_LARGE.because("This route takes a body of at most " + limit + " bytes.");
    }

    private static final class Bounded extends ServletInputStream {
        private final ServletInputStream body;
        private final long limit;
        private long total;

        Bounded(ServletInputStream body, long limit) {
            this.body = body;
            this.limit = limit;
        }

        @Override
        public int read() throws IOException {
            int next = body.read();
            counted(next < 0 ? 0 : 1);
            return next;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return counted(body.read(buffer, offset, length));
        }

        private int counted(int bytes) {
            total += Math.max(bytes, 0);
            if (total > limit) {
                throw tooLarge(limit);
            }
            return bytes;
        }

        @Override
        public boolean isFinished() {
            return body.isFinished();
        }

        @Override
        public boolean isReady() {
            return body.isReady();
        }

        @Override
        public void setReadListener(ReadListener listener) {
            body.setReadListener(listener);
        }
    }
}
