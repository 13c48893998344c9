package io.millrace.compute.readers;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.lookup.LikePattern;
import org.apache.calcite.schema.lookup.Lookup;
import org.apache.calcite.schema.lookup.Named;
import org.jspecify.annotations.Nullable;

/** Tables whose names ignore case, unless two differ only in it. Calcite would then give either one for both. */
final class ExactNames extends AbstractSchema implements Lookup<Table> {
    private final Map<String, Table> tables;

    ExactNames(Map<String, Table> tables) {
        this.tables = tables;
    }

    @Override
    public Lookup<Table> tables() {
        return this;
    }

    @Override
    public @Nullable Table get(String name) {
        return tables.get(name);
    }

    @Override
    public @Nullable Named<Table> getIgnoreCase(String name) {
        Predicate<String> matches = tables.containsKey(name) ? name::equals : name::equalsIgnoreCase;
        List<Named<Table>> found = tables.entrySet().stream()
                .filter(table -> matches.test(table.getKey()))
                .map(table -> new Named<>(table.getKey(), table.getValue()))
                .toList();
        return found.size() == 1 ? found.get(0) : null;
    }

    @Override
    public Set<String> getNames(LikePattern pattern) {
        return tables.keySet().stream().filter(pattern.matcher()::apply).collect(Collectors.toSet());
    }
}
