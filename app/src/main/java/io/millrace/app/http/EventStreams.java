package io.millrace.app.http;

import io.millrace.history.HistoryException;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.Refusal;
import io.millrace.mashup.value.Fault;
import io.millrace.orchestrator.support.Background;
import io.millrace.server.accounts.Admission;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/**
 * Server-sent events. The code that produces events never waits for a client. A stream ends when its client falls behind or loses
 * its right to it, and after a few minutes in any case. The client then connects anew.
 */
@Component
public final class EventStreams {
    private static final int MOST_STREAMS = 500;
    private static final int MOST_BEHIND = 10_000;
    private static final Duration LIFE = Duration.ofMinutes(5);
    private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(1);
    private static final Duration QUIET = Duration.ofSeconds(15);
    private static final SseEmitter.SseEventBuilder END = SseEmitter.event();

    private final Set<BlockingQueue<SseEmitter.SseEventBuilder>> open = ConcurrentHashMap.newKeySet();

    /** @param subscribe is given the way to send an event, and gives the way to unsubscribe */
    public SseEmitter open(Admission admission, Function<Consumer<SseEmitter.SseEventBuilder>, Runnable> subscribe) {
        return open(subscribe, (pending, emitter) -> send(admission, pending, emitter));
    }

    /** Events that wait in storage. They are read only as fast as the client takes them. */
    public interface Feed {
        /** Sends what is new, after waiting a while if nothing is. Gives whether it sent any. */
        boolean forward(Duration wait, Consumer<SseEmitter.SseEventBuilder> send) throws InterruptedException;
    }

    private interface Sender {
        void send(BlockingQueue<SseEmitter.SseEventBuilder> pending, SseEmitter emitter)
                throws IOException, InterruptedException;
    }

    public SseEmitter follow(Admission admission, SseEmitter.SseEventBuilder first, Feed feed) {
        return open(send -> () -> {}, (pending, emitter) -> {
            Consumer<SseEmitter.SseEventBuilder> send = event -> {
                if (!admission.stillHolds()) {
                    throw ErrorCode.UNAUTHENTICATED.because("The right to these events has ended.");
                }
                try {
                    emitter.send(event);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
            send.accept(first.reconnectTime(1000));
            for (long start = System.nanoTime(), last = start;
                    !pending.contains(END) && last - start < LIFE.toNanos() && admission.stillHolds(); ) {
                if (feed.forward(BETWEEN_CHECKS, send)) {
                    last = System.nanoTime();
                } else if (System.nanoTime() - last > QUIET.toNanos()) {
                    send.accept(SseEmitter.event().comment("still listening"));
                    last = System.nanoTime();
                }
            }
        });
    }

    private SseEmitter open(Function<Consumer<SseEmitter.SseEventBuilder>, Runnable> subscribe, Sender sender) {
        if (open.size() >= MOST_STREAMS) {
            throw ErrorCode.TOO_OFTEN.because("This server is sending events to 500 clients already. Try again later.");
        }
        BlockingQueue<SseEmitter.SseEventBuilder> pending = new LinkedBlockingQueue<>();
        pending.add(SseEmitter.event().reconnectTime(1000).comment("listening"));
        Runnable unsubscribe = subscribe.apply(event -> {
            if (pending.size() <= MOST_BEHIND) {
                pending.add(pending.size() == MOST_BEHIND ? END : event);
            }
        });
        open.add(pending);
        SseEmitter emitter = new SseEmitter(0L);
        Background.run("events", () -> {
            try {
                sender.send(pending, emitter);
                emitter.complete();
            } catch (Fault | Refusal | HistoryException cannotGoOn) {
                emitter.complete();
            } catch (IOException | UncheckedIOException | IllegalStateException | InterruptedException gone) {
                // The client has left, and Spring ends the request.
            } finally {
                unsubscribe.run();
                open.remove(pending);
            }
        });
        return emitter;
    }

    private static void send(Admission admission, BlockingQueue<SseEmitter.SseEventBuilder> pending, SseEmitter emitter)
            throws IOException, InterruptedException {
        for (long start = System.nanoTime(), last = start; last - start < LIFE.toNanos(); ) {
            List<SseEmitter.SseEventBuilder> events = new ArrayList<>();
            Optional.ofNullable(pending.poll(BETWEEN_CHECKS.toMillis(), TimeUnit.MILLISECONDS))
                    .ifPresent(events::add);
            pending.drainTo(events);
            // Asked after the events are taken, so that none that follows a revocation is sent.
            if (!admission.stillHolds()) {
                return;
            }
            if (events.isEmpty() && System.nanoTime() - last > QUIET.toNanos()) {
                events.add(SseEmitter.event().comment("still listening"));
            }
            for (SseEmitter.SseEventBuilder event : events) {
                if (event == END) {
                    return;
                }
                emitter.send(event);
                last = System.nanoTime();
            }
        }
    }

    @EventListener(ContextClosedEvent.class)
    void endAll() {
        open.forEach(pending -> pending.add(END));
    }
}
