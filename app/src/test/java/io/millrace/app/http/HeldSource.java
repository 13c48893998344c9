package io.millrace.app.http;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A web source on the loopback address, which can be made to wait or to fail. It answers with the count of its requests. */
final class HeldSource implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicInteger waiting = new AtomicInteger();
    private final List<String> bodies = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
    private volatile String redirect;
    private volatile String authorization;

    HeldSource() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                CompletableFuture<Void> own = gate;
                bodies.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
                authorization = exchange.getRequestHeaders().getFirst("Authorization");
                byte[] answer = String.valueOf(requests.incrementAndGet()).getBytes(StandardCharsets.UTF_8);
                if (!own.isDone()) {
                    waiting.incrementAndGet();
                }
                own.join();
                if (redirect != null) {
                    exchange.getResponseHeaders().add("Location", redirect);
                }
                exchange.sendResponseHeaders(redirect == null ? 200 : 302, answer.length);
                exchange.getResponseBody().write(answer);
            }
        });
        server.start();
    }

    String host() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    String url() {
        return "http://" + host() + "/";
    }

    /** M for a table whose one cell, N, is the answer. */
    String table() {
        return "#table(type table [N = Int64.Type], {{Number.From(Text.FromBinary(Web.Contents(\"" + url() + "\")))}})";
    }

    /** Grants it to a workspace, and gives that a dataflow with the entity T, which reads it. */
    void feed(ServedWorkspace workspace, String dataflow) {
        workspace.grant("{'hosts': ['" + host() + "']}");
        workspace.dataflow(dataflow, "shared T = " + table() + ";");
    }

    int requests() {
        return requests.get();
    }

    /** How many requests the latest hold has caught. */
    int waiting() {
        return waiting.get();
    }

    List<String> bodies() {
        return bodies;
    }

    String authorization() {
        return authorization;
    }

    void redirectTo(String url) {
        redirect = url;
    }

    /** Requests from now on wait, until the result is run. */
    Runnable hold() {
        CompletableFuture<Void> held = new CompletableFuture<>();
        waiting.set(0);
        gate = held;
        return () -> held.complete(null);
    }

    /** Later requests pass, while those that wait go on waiting. */
    void passNew() {
        gate = CompletableFuture.completedFuture(null);
    }

    void awaitRequests(int count) {
        ServedWorkspace.await(count + " requests", () -> requests() >= count);
    }

    @Override
    public void close() {
        gate.complete(null);
        server.stop(0);
        threads.shutdownNow();
    }
}
