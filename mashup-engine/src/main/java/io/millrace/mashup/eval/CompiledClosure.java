package io.millrace.mashup.eval;

import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Optional;

/** A closure that runs compiled code. */
final class CompiledClosure extends Closure {
    /**
     * What all closures made by one function expression share.
     *
     * @param plainCount the number of arguments that need no checking, or -1 if a parameter has a type
     */
    record Definition(
            Expr.Lambda syntax,
            Code body,
            Scope outer,
            Globals globals,
            int plainCount,
            TypeValue returned,
            boolean onlyOperators) {}

    private final Definition definition;
    private final Frame captured;
    private final Object identity = this;

    CompiledClosure(Definition definition, Frame captured) {
        this.definition = definition;
        this.captured = captured;
    }

    @Override
    public Expr.Lambda syntax() {
        return definition.syntax();
    }

    @Override
    public Value evaluateOutside(Expr part) {
        return new Compiler(definition.globals())
                .compile(part, definition.outer())
                .run(captured);
    }

    @Override
    public Optional<Closure> definitionOf(Expr.Identifier name) {
        Frame frame = captured;
        for (Scope scope = definition.outer(); scope != null; scope = scope.parent(), frame = frame.parent) {
            int slot = scope.slotOf(name.name(), name.inclusive());
            if (slot >= 0) {
                return scope.definitions().isEmpty() ? Optional.empty() : Optional.of(defining(slot, scope, frame));
            }
        }
        return Optional.empty();
    }

    private Closure defining(int slot, Scope scope, Frame frame) {
        Expr value = scope.definitions().get(slot).value();
        Expr function = new Expr.Lambda(value.site(), TypeValue.functionOf(List.of(), TypeValue.ANY), value);
        return (Closure) new Compiler(definition.globals())
                .compile(function, new Scope(scope.names(), slot, scope.definitions(), scope.parent()))
                .run(frame);
    }

    @Override
    public Value invoke(Value... arguments) {
        Frame frame = new Frame(
                arguments.length == definition.plainCount() ? arguments : bind(ownType(), arguments), captured);
        Value result;
        Evaluation.enterCall();
        try {
            result = definition.body().run(frame);
        } finally {
            Evaluation.leaveCall();
        }
        if (!definition.returned().accepts(result)) {
            throw MError.expression("The function must return " + Literals.typeName(definition.returned())
                            + ", but returned " + Literals.describe(result) + ".")
                    .at(syntax().site());
        }
        return result;
    }

    @Override
    public boolean usesOnlyOperators() {
        return definition.onlyOperators();
    }

    @Override
    protected TypeValue ownType() {
        return definition.syntax().type();
    }

    @Override
    public Object identity() {
        return identity;
    }
}
