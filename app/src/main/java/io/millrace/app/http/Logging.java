package io.millrace.app.http;

import java.util.Map;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** A server's log: one line for each event, on standard error. The other commands log nothing. */
public final class Logging {
    private Logging() {}

    /** Call it before anything logs. What the operator has set with -D stays. */
    public static void start() {
        Map.of(
                        "slf4j.provider", "org.slf4j.simple.SimpleServiceProvider",
                        "slf4j.internal.verbosity", "WARN",
                        "org.springframework.boot.logging.LoggingSystem", "none")
                .forEach(System.getProperties()::putIfAbsent);
        Map.of(
                        "defaultLogLevel", "error",
                        "log.io.millrace", "info",
                        // These repeat what a run's history or a command's message says, with a stack trace.
                        "log.org.springframework.batch", "off",
                        "log.org.springframework.boot", "off",
                        "log.com.azure", "off",
                        "showDateTime", "true",
                        "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                        "showThreadName", "false",
                        "showLogName", "false")
                .forEach((name, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }
}
