package io.millrace.mashup;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.Value;
import java.time.Clock;

/** Evaluates M against real sources, for tests. */
public final class Queries {
    private Queries() {}

    /** The value, written as M. */
    public static String evaluate(Sources sources, String query) {
        return Evaluation.run(() -> Literals.write(value(sources, query)));
    }

    /** The value, written as JSON with single quotes, which reads better in Java strings. */
    public static String json(Sources sources, String query) {
        return Evaluation.run(() -> JsonWriter.toJson(value(sources, query))).replace('"', '\'');
    }

    public static Value value(Sources sources, String query) {
        Context context = new Context(Culture.of("en-US"), Clock.systemUTC(), sources);
        return new Environment(Plugins.installed().library(), context).evaluate(new Source("query", query));
    }
}
