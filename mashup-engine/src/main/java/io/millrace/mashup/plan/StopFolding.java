package io.millrace.mashup.plan;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;

/** Table.StopFolding: the same rows, but no later step is sent to the source that they come from. */
public final class StopFolding extends UnaryTable {
    public StopFolding(TableValue input) {
        super(input);
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        return input().rows();
    }
}
