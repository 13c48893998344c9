package io.millrace.app.http.streams;

import io.millrace.app.http.Access;
import io.millrace.app.http.ETags;
import io.millrace.app.http.Needs;
import io.millrace.app.http.Required;
import io.millrace.app.http.streams.LiveAnswers.ShownField;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.server.Server;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.server.registry.WorkspaceFiles;
import io.millrace.server.streams.StreamEdits;
import io.millrace.streaming.definition.AuthoringError;
import io.millrace.streaming.event.EventDecoder;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldDetection;
import io.millrace.streaming.process.Pipeline;
import io.millrace.streaming.run.Preview;
import io.millrace.streaming.run.RuntimeError;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The definitions of streams, saved and unsaved. */
@RestController
@RequestMapping("/api/workspaces/{workspace}/streams/{stream}")
final class StreamEditorRoutes {
    private static final int MOST_PREVIEWED = 1000;

    /** @param version the one that was read; null to create the stream */
    record StreamDraft(
            @Nullable String yaml,
            @Nullable JsonNode definition,
            @Nullable String version,
            boolean discard) {}

    record StreamCheck(
            String yaml,
            @Nullable JsonNode definition,
            List<AuthoringError> problems,
            Map<String, List<ShownField>> fields,
            List<String> discards) {}

    record DetectedFields(JsonNode fields) {}

    record StreamPreviewRequest(
            @Required String step,
            @Nullable String yaml,
            @Nullable JsonNode definition,
            @Nullable Map<String, JsonNode> samples,
            @Nullable Integer limit) {}

    record StreamPreview(List<ShownField> fields, List<JsonNode> rows, List<RuntimeError> errors) {}

    private final StreamEdits edits;

    StreamEditorRoutes(Server server) {
        this.edits = new StreamEdits(server);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "read a stream's definition")
    @GetMapping("/definition")
    ResponseEntity<StreamEdits.Saved> streamDefinition(HostedWorkspace hosted, @PathVariable String stream) {
        StreamEdits.Saved saved = edits.read(hosted, stream);
        return ETags.answer(saved.version(), saved);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "create or change a stream")
    @PutMapping("/definition")
    ResponseEntity<StreamEdits.Saved> saveStream(
            HostedWorkspace hosted,
            @PathVariable String stream,
            @RequestBody StreamDraft draft,
            @RequestHeader(HttpHeaders.IF_MATCH) @Nullable String ifMatch,
            @RequestParam(defaultValue = "false") boolean discard) {
        String version = draft.version() != null
                ? draft.version()
                : ifMatch != null ? ETags.optional(ifMatch) : WorkspaceFiles.ABSENT;
        StreamEdits.Saved saved = edits.save(
                hosted,
                stream,
                edits.textOf(hosted, stream, draft.yaml(), draft.definition()),
                version,
                discard || draft.discard());
        return ETags.answer(saved.version(), saved);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "delete a stream and its data")
    @DeleteMapping
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteStream(
            HostedWorkspace hosted,
            @PathVariable String stream,
            @RequestParam(defaultValue = "false") boolean discard) {
        edits.delete(hosted, stream, discard);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "check a draft of a stream")
    @PostMapping("/check")
    StreamCheck checkStream(HostedWorkspace hosted, @PathVariable String stream, @RequestBody StreamDraft draft) {
        StreamEdits.Checked checked =
                edits.check(hosted, stream, edits.textOf(hosted, stream, draft.yaml(), draft.definition()));
        Map<String, List<ShownField>> fields = new LinkedHashMap<>();
        checked.fields().forEach((step, own) -> fields.put(step, ShownField.of(own)));
        return new StreamCheck(checked.yaml(), checked.definition(), checked.problems(), fields, checked.discards());
    }

    @Needs(value = Access.CONTRIBUTOR, to = "detect the fields of sample events")
    @PostMapping("/detect")
    DetectedFields detectFields(HttpServletRequest request) throws IOException {
        byte[] sample = LiveAnswers.body(request);
        List<Field> fields = FieldDetection.of(List.of(sample));
        if (fields.isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.because(
                    EventDecoder.syntaxError(sample).orElse("The sample holds no JSON object with a field."));
        }
        return new DetectedFields(Field.declaration(fields));
    }

    @Needs(value = Access.CONTRIBUTOR, to = "preview an input or a step of a stream")
    @PostMapping("/preview")
    StreamPreview previewStream(
            HostedWorkspace hosted, @PathVariable String stream, @RequestBody StreamPreviewRequest asked) {
        Map<String, byte[]> samples = new HashMap<>();
        Objects.requireNonNullElse(asked.samples(), Map.<String, JsonNode>of())
                .forEach((input, events) -> samples.put(
                        input,
                        (events.isString() ? events.asString() : events.toString()).getBytes(StandardCharsets.UTF_8)));
        int limit = Math.max(0, Math.min(MOST_PREVIEWED, Objects.requireNonNullElse(asked.limit(), 100)));
        Preview preview = edits.preview(
                hosted,
                stream,
                edits.textOf(hosted, stream, asked.yaml(), asked.definition()),
                asked.step(),
                samples,
                limit);
        return new StreamPreview(
                ShownField.of(preview.fields()),
                preview.rows().stream()
                        .map(row -> JsonMapper.shared().readTree(Pipeline.json(preview.fields(), row)))
                        .toList(),
                preview.errors());
    }
}
