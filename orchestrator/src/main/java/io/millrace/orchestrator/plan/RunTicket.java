package io.millrace.orchestrator.plan;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * The identity of a run, which a server gives out before the run begins.
 *
 * @param beforePublish is told what will follow the run, and may stop it by throwing
 */
public record RunTicket(String id, Instant requestedOn, Consumer<List<FollowUp>> beforePublish) {
    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    public static RunTicket issue(Clock clock) {
        Instant now = clock.instant();
        return new RunTicket(
                idAt(now, HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt(), 6)), now, later -> {});
    }

    /** @param distinction hexadecimal digits that tell it from other runs of the same second */
    public static String idAt(Instant time, String distinction) {
        return ID_TIME.format(time) + "-" + distinction;
    }

    /** The second that an id begins with. */
    public static Instant timeOf(String id) {
        return Instant.from(ID_TIME.parse(id.substring(0, id.lastIndexOf('-'))));
    }
}
