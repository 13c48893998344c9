package io.millrace.mashup.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Named, lazy fields. A row becomes a record without being copied. */
public final class RecordValue extends Value {
    public static final RecordValue EMPTY = of(Names.EMPTY);

    private final Names names;
    private final Lazy[] fields;

    private RecordValue(Names names, Lazy[] fields) {
        super(Kind.RECORD);
        this.names = names;
        this.fields = fields;
    }

    /** Shares the array, which nobody may change afterwards. */
    public static RecordValue of(Names names, Lazy... fields) {
        return new RecordValue(names, fields);
    }

    /** Fields in the order of the map. */
    public static RecordValue of(Map<String, ? extends Lazy> fields) {
        return new RecordValue(Names.of(fields.keySet()), fields.values().toArray(Lazy[]::new));
    }

    public Names names() {
        return names;
    }

    public int size() {
        return names.size();
    }

    public Lazy field(int position) {
        return fields[position];
    }

    public @Nullable Lazy find(String name) {
        int position = names.indexOf(name);
        return position < 0 ? null : fields[position];
    }

    /** Raises an M error if there is no such field. */
    public Value get(String name) {
        Lazy field = find(name);
        if (field == null) {
            throw MError.missing("field", name, names);
        }
        return field.force();
    }

    /** M's null if there is no such field. */
    public Value getOrNull(String name) {
        Lazy field = find(name);
        return field == null ? NULL : field.force();
    }

    /** A new map of the unforced fields, in order. */
    public Map<String, Lazy> toMap() {
        Map<String, Lazy> map = new LinkedHashMap<>();
        for (int i = 0; i < size(); i++) {
            map.put(names.get(i), fields[i]);
        }
        return map;
    }

    /** The same record, of which some fields lead to other data. They are left out when it is stored. */
    public RecordValue withLinks(Set<String> links) {
        return withType(TypeValue.recordOf(
                        names.list().stream()
                                .map(name -> new TypeValue.Member(
                                        name, links.contains(name) ? TypeValue.ANY.asLink() : TypeValue.ANY, false))
                                .toList(),
                        false))
                .asRecord();
    }

    /** The {@code &} operator. */
    public RecordValue merge(RecordValue other) {
        Lazy[] own = fields;
        List<String> addedNames = new ArrayList<>();
        List<Lazy> added = new ArrayList<>();
        for (int i = 0; i < other.size(); i++) {
            int position = names.indexOf(other.names.get(i));
            if (position < 0) {
                addedNames.add(other.names.get(i));
                added.add(other.fields[i]);
            } else {
                own = own == fields ? Arrays.copyOf(fields, size(), Lazy[].class) : own;
                own[position] = other.fields[i];
            }
        }
        return added.isEmpty()
                ? of(names, own)
                : of(names.plus(addedNames), SharedArrays.append(own, size(), added, Lazy[]::new));
    }

    @Override
    protected TypeValue ownType() {
        return TypeValue.recordOf(
                names.list().stream()
                        .map(name -> new TypeValue.Member(name, TypeValue.ANY, false))
                        .toList(),
                false);
    }
}
