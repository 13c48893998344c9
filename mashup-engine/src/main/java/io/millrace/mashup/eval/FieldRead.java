package io.millrace.mashup.eval;

import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;

/** {@code target[field]}. It remembers where the field was last time, as all rows of a table share their names. */
final class FieldRead implements Code {
    private record Found(Names names, int position) {}

    private final Code target;
    private final Expr.FieldAccess access;
    private Found last = new Found(Names.EMPTY, -1);

    FieldRead(Code target, Expr.FieldAccess access) {
        this.target = target;
        this.access = access;
    }

    @Override
    public Value run(Frame frame) {
        try {
            Value value = target.run(frame);
            if (value instanceof RecordValue record) {
                Found found = last;
                if (found.names() != record.names()) {
                    found = new Found(record.names(), record.names().indexOf(access.field()));
                    last = found;
                }
                if (found.position() >= 0) {
                    return record.field(found.position()).force();
                }
            }
            Value selected = Accessors.field(value, access.field(), access.optional());
            selected.createdAt(access.site());
            return selected;
        } catch (MashupException e) {
            throw e.at(access.site());
        }
    }
}
