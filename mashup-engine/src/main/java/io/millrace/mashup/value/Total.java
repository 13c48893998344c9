package io.millrace.mashup.value;

/** What a function such as List.Sum makes of the items of a list. It takes them in order, and keeps none. */
public interface Total {
    /** Takes an item that is not null. After an M error it must get no more. */
    void add(Value item);

    Value result();

    /** Reads to the end and closes. */
    default Value of(Cursor<Value> items) {
        try (items) {
            for (Value item = items.next(); item != null; item = items.next()) {
                add(item);
            }
            return result();
        }
    }
}
