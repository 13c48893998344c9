package io.millrace.streaming.run;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.partitions.live.Inbox;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.storage.Digest;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.event.EventDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the inboxes of a stream's HTTP inputs: stores requests in them, and deletes what the stream has committed. */
final class HttpIntake {
    private final LiveStore store;
    private final Map<String, Inbox.Mark> consumed = new ConcurrentHashMap<>();

    HttpIntake(LiveStore store) {
        this.store = store;
    }

    void push(List<InputSpec> inputs, String name, String key, byte[] body) {
        InputSpec input = inputs.stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> StreamFailures.missing(
                        "HTTP input", name, inputs.stream().map(InputSpec::name).toList()));
        EventDecoder.brokenArray(body).ifPresent(why -> {
            throw ErrorCode.INVALID_REQUEST.because(why + " Nothing was stored.");
        });
        Inbox inbox = store.inbox(name);
        // Reading the newest commit is slow, so that is done only when the remembered progress says that the backlog is
        // full.
        if (inbox.head().bytes() - consumed.getOrDefault(name, Inbox.Mark.START).bytes() >= input.backlogBytes()) {
            Inbox.Mark mark = markOf(store.newest(), input);
            consumed.put(name, mark);
            if (inbox.head().bytes() - mark.bytes() >= input.backlogBytes()) {
                throw ErrorCode.TOO_OFTEN.because(
                        "The input '" + name + "' has a full backlog of " + (input.backlogBytes() >> 20)
                                + " MB. Nothing was stored: send it again shortly, and check that the stream runs.");
            }
        }
        inbox.add(new Inbox.Request(key.isEmpty() ? "" : Digest.of(List.of(key)), body));
    }

    /** How far a commit has read an input. */
    static Inbox.Mark markOf(LiveCommit commit, InputSpec input) {
        return Inbox.Mark.parse(commit.inputs()
                .getOrDefault(input.identity(), LiveCommit.InputState.NEW)
                .positions()
                .getOrDefault(LiveCommit.InputState.SOLE, ""));
    }

    boolean hasBacklog(LiveCommit commit, InputSpec input) {
        return store.inbox(input.name()).findHead().bytes()
                > markOf(commit, input).bytes();
    }

    void deleteCommitted(LiveCommit commit, List<InputSpec> inputs) {
        inputs.forEach(input -> store.inbox(input.name()).release(markOf(commit, input)));
    }

    /** Empties the inboxes. Gives the positions at which a later stream of the same id must start, since they go on counting. */
    Map<String, LiveCommit.InputState> clear(LiveCommit commit, List<InputSpec> inputs) {
        Map<String, LiveCommit.InputState> kept = new HashMap<>();
        commit.inputs().forEach((identity, state) -> {
            if (InputSpec.isOfHttp(identity)) {
                kept.put(
                        identity,
                        LiveCommit.InputState.at(state.positions().getOrDefault(LiveCommit.InputState.SOLE, "")));
            }
        });
        inputs.forEach(input -> kept.put(
                input.identity(),
                LiveCommit.InputState.at(store.inbox(input.name()).clear().position())));
        return kept;
    }
}
