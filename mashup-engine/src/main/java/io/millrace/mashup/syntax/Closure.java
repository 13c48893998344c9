package io.millrace.mashup.syntax;

import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Value;
import java.util.Optional;

/** A function written in M, with the values that it captured. Plans and folding read its syntax. */
public abstract class Closure extends FunctionValue {
    public abstract Expr.Lambda syntax();

    /** The value of an expression from the body, which must use none of the function's own names. */
    public abstract Value evaluateOutside(Expr part);

    /** A function without parameters whose body defines a captured name. Empty unless a let or a record defines it. */
    public abstract Optional<Closure> definitionOf(Expr.Identifier name);
}
