package io.millrace.mashup.library.list;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Declares the List functions. */
public final class ListLibrary implements Library.Family {

    @Override
    public void declare(Library library) {
        ListSelection.declare(library);
        ListTransformation.declare(library);
        ListGenerators.declare(library);
        ListSearch.declare(library);
        ListSets.declare(library);
        ListOrdering.declare(library);
        ListArithmetic.declare(library);
    }

    static Cursor<Value> values(ListValue list) {
        return list.cursor().map(Lazy::force);
    }

    static Cursor<Value> nonNull(ListValue list) {
        return new Cursor.Over<Lazy, Value>(list.cursor()) {
            @Override
            public @Nullable Value next() {
                for (Lazy item = source.next(); item != null; item = source.next()) {
                    Value value = Lazy.forced(item);
                    if (!value.isNull()) {
                        return value;
                    }
                }
                return null;
            }
        };
    }

    static List<ListValue> lists(ListValue lists) {
        return values(lists).map(Value::asList).toList();
    }
}
