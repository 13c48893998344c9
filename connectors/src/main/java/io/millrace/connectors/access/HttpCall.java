package io.millrace.connectors.access;

import io.millrace.mashup.source.Addresses;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A web request as it is sent, after {@code map} and with its credential. */
record HttpCall(String method, URI uri, Map<String, String> headers, byte @Nullable [] content, Duration timeout) {
    /** Its URL without what may be secret. */
    String shown() {
        return Addresses.shown(uri.toString());
    }
}
