package io.millrace.connectors.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A web server on loopback that gives scripted answers and keeps what it was asked. */
public final class MockWeb implements AutoCloseable {
    static {
        // Otherwise each answer waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    /** @param target the path and query as they were sent */
    public record Request(String method, String target, Map<String, String> headers, String body) {}

    /** @param headers names and values in turn. A Content-Length beyond the body breaks the answer off */
    public record Answer(int status, byte[] body, List<String> headers) {}

    /** No answer at all. */
    public static final Answer SILENCE = answer(0, "");

    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    private final Map<String, Deque<Answer>> script = new ConcurrentHashMap<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    public MockWeb() throws IOException {
        server.createContext("/", this::serve);
        server.start();
    }

    public static Answer answer(int status, String body, String... headers) {
        return new Answer(status, body.getBytes(StandardCharsets.UTF_8), List.of(headers));
    }

    /** Answers a path, or a path with just this query, with each answer in turn and then always with the last. */
    public MockWeb on(String target, Answer... answers) {
        script.put(target, new ArrayDeque<>(List.of(answers)));
        return this;
    }

    public MockWeb on(String target, String body) {
        return on(target, answer(200, body));
    }

    public String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + path;
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    public List<String> targets() {
        return requests.stream().map(Request::target).toList();
    }

    private void serve(HttpExchange exchange) throws IOException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        exchange.getRequestHeaders().forEach((name, values) -> headers.put(name, values.get(0)));
        String target = exchange.getRequestURI().toString();
        requests.add(new Request(
                exchange.getRequestMethod(),
                target,
                headers,
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
        Deque<Answer> answers = script.getOrDefault(target, script.get(target.split("\\?")[0]));
        Answer answer = answers == null ? answer(404, "") : answers.size() > 1 ? answers.remove() : answers.element();
        if (answer != SILENCE) {
            for (int i = 0; i < answer.headers().size(); i += 2) {
                exchange.getResponseHeaders()
                        .add(answer.headers().get(i), answer.headers().get(i + 1));
            }
            String promised = exchange.getResponseHeaders().getFirst("Content-Length");
            long length = promised == null ? answer.body().length : Long.parseLong(promised);
            exchange.sendResponseHeaders(answer.status(), length == 0 ? -1 : length);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(answer.body());
                out.flush();
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
