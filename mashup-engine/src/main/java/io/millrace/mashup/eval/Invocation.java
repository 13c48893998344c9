package io.millrace.mashup.eval;

import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.Memory;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.Value;

/** The call of a function. */
final class Invocation implements Code {
    private final Code function;
    private final Code[] arguments;
    private final Site site;

    Invocation(Code function, Code[] arguments, Site site) {
        this.function = function;
        this.arguments = arguments;
        this.site = site;
    }

    @Override
    public Value run(Frame frame) {
        try {
            FunctionValue callee = Code.run(function, frame).asFunction();
            Value[] values = new Value[arguments.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = Code.run(arguments[i], frame);
            }
            Value result = callee.invoke(values);
            if (result.kind().mayBeLazy()) {
                result.createdAt(site);
            }
            return result;
        } catch (MashupException e) {
            throw e.at(site);
        } catch (OutOfMemoryError e) {
            throw Memory.exhausted().at(site);
        }
    }
}
