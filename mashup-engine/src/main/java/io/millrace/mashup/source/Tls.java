package io.millrace.mashup.source;

import io.millrace.mashup.value.Fault;
import java.util.stream.Stream;

/** Whether a connection is encrypted. A {@code map} entry chooses it by ending in {@code ?tls=NAME}. */
public enum Tls {
    /** Encrypted if the server offers it. SQL Server must, with a certificate that is trusted. */
    DEFAULT,
    OFF,
    /** Encrypted, whoever signed the certificate. */
    TRUST,
    VERIFY;

    public static Tls named(String name) {
        return Stream.of(OFF, TRUST, VERIFY)
                .filter(tls -> tls.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                        () -> new Fault(
                                Fault.Reason.DEFINITION,
                                "A server's entry under map can end in ?tls=off, ?tls=trust or ?tls=verify, and in nothing else."));
    }
}
