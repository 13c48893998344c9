package io.millrace.orchestrator;

import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Parser;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.plan.DataflowNavigation;
import io.millrace.workspaces.DefinitionException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.Consumer;

/** Evaluates M outside any refresh. */
public final class Expressions {
    private Expressions() {}

    /**
     * @param folder where relative paths start
     * @param use forces what it needs of the value, while the sources are open
     */
    public static void evaluate(
            Source source, Path folder, Map<String, String> map, Culture culture, Clock clock, Consumer<Value> use) {
        Expr expression;
        try {
            expression = Parser.parseExpression(source);
        } catch (MError syntax) {
            throw new DefinitionException(syntax.describe());
        }
        try (WorkspaceSources sources = new WorkspaceSources(folder, map, Map.of())) {
            Environment environment =
                    new Environment(DataflowNavigation.libraryWithoutData(), new Context(culture, clock, sources));
            Evaluation.run(() -> {
                Value value = environment.evaluate(expression);
                use.accept(value);
                return value;
            });
        }
    }
}
