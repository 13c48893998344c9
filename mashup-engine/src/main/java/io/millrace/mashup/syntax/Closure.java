package io.millrace.mashup.syntax;

import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Value;

/** A function written in M, with the values that it captured. Plans and folding read its syntax. */
public abstract class Closure extends FunctionValue {
    public abstract Expr.Lambda syntax();

    /** The value of an expression from the body, which must use none of the function's own names. */
    public abstract Value evaluateOutside(Expr part);
}
