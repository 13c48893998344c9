package io.millrace.mashup.library.type;

import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Parser;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.MError;

/** Expression.Evaluate. */
public final class EvaluateFunction {
    private EvaluateFunction() {}

    static void declare(Library library) {
        library.function(
                "Expression.Evaluate(document as text, optional environment as nullable record) as any", args -> {
                    Expr expression = parse(args.text(0));
                    Evaluation.enterCall();
                    try {
                        return new Environment(library, args.context()).evaluate(expression, args.options(1));
                    } finally {
                        Evaluation.leaveCall();
                    }
                });
    }

    /** A mistake in the document is an ordinary error of the query that evaluates it. */
    private static Expr parse(String document) {
        try {
            return Parser.parseExpression(new Source("Expression.Evaluate", document));
        } catch (MError e) {
            throw MError.expression(e.describe());
        }
    }
}
