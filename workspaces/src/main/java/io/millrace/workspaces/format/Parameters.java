package io.millrace.workspaces.format;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.syntax.Section;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.workspaces.DefinitionException;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Turns the text that was given for a parameter into a value of the parameter's type. */
final class Parameters {
    private static final int PATIENCE_SECONDS = 5;
    private static final Map<Kind, String> EXAMPLES = Map.of(
            Kind.NUMBER, "1234.5",
            Kind.LOGICAL, "true",
            Kind.DATE, "2024-01-31",
            Kind.TIME, "18:30:00",
            Kind.DATETIME, "2024-01-31T18:30:00",
            Kind.DATETIMEZONE, "2024-01-31T18:30:00+01:00",
            Kind.DURATION, "1.12:00:00");

    private Parameters() {}

    static Value read(Section.Member member, Section section, String text, String place) {
        Value own = own(member, section, place);
        Kind kind = kindOf(own);
        String example = EXAMPLES.get(kind);
        if (example == null) {
            return TextValue.of(text).withMetadata(own.metadata());
        }
        return convert(text.strip(), kind)
                .orElseThrow(() -> new DefinitionException(place + ": The parameter '" + member.name() + "' is a "
                        + kind.keyword() + ", so write it like " + example + ", not '" + text + "'."))
                .withMetadata(own.metadata());
    }

    /**
     * Evaluates a parameter's own value, with a time limit. Any M can be marked as a parameter, and a server waits for
     * this.
     */
    private static Value own(Section.Member member, Section section, String place) {
        Cancellation limit = new Cancellation();
        CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> limit.cancel(
                        Fault.Reason.DEFINITION,
                        place + ": The parameter '" + member.name()
                                + "' takes too long to evaluate. Give it a plain value in the M."));
        return Evaluation.run(
                limit,
                () -> new Environment(Plugins.installed().library(), Context.isolated())
                        .load(section)
                        .definition(member.name()));
    }

    /** Forms that cultures read differently, such as 1,5 and 01/02/2024, are refused. */
    private static Optional<Value> convert(String text, Kind kind) {
        boolean dated = kind == Kind.DATE || kind == Kind.DATETIME || kind == Kind.DATETIMEZONE;
        if (text.isEmpty() || text.contains(",") || (dated && !text.matches("\\d{4}-.*"))) {
            return Optional.empty();
        }
        try {
            return Optional.of(Conversions.to(TypeValue.of(kind), Culture.INVARIANT, ZoneOffset.UTC)
                    .apply(TextValue.of(text)));
        } catch (MError e) {
            return Optional.empty();
        }
    }

    private static Kind kindOf(Value own) {
        Value declared = own.metadata().getOrNull("Type");
        Kind kind = declared instanceof TypeValue type
                ? type.base()
                : declared instanceof TextValue name
                        ? Kind.ofKeyword(name.text().toLowerCase(Locale.ROOT))
                        : null;
        return kind == null || kind == Kind.ANY ? own.kind() : kind;
    }
}
