package io.millrace.workspaces.format;

import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Section;
import io.millrace.mashup.value.TextValue;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the table or file that a destination's query navigates to, from its syntax alone. */
final class DestinationTarget {
    private final Map<String, Expr> variables = new HashMap<>();
    private final Map<String, String> keys = new HashMap<>();
    private @Nullable String connector;
    private boolean isFile;

    private DestinationTarget() {}

    /** @param table the name of the table, if the query ends at what holds it */
    static String describe(Section section, String query, @Nullable String table) {
        DestinationTarget target = new DestinationTarget();
        section.members().forEach(member -> target.variables.put(member.name(), member.value()));
        for (Expr at = target.variables.remove(query); at != null; ) {
            at = target.stepBack(at);
        }
        Optional<String> name = Optional.ofNullable(table)
                .or(() -> target.isFile ? target.key("Name") : target.key("Item", "Id", "Name"));
        if (name.isEmpty() || target.connector == null) {
            return name.map(known -> "the table '" + known + "'").orElse("which the query '" + query + "' names");
        }
        return (target.isFile ? "the file '" : "the table '")
                + target.key("Schema").map(schema -> schema + ".").orElse("") + name.get() + "' in "
                + target.connector
                + target.key("lakehouseId", "lakehouseName", "warehouseId", "sqlId")
                        .map(id -> " " + id)
                        .orElse("");
    }

    /** Goes from a step to the one that it reads, so the last key of each name is met first. */
    private @Nullable Expr stepBack(Expr step) {
        if (step instanceof Expr.Let let) {
            let.variables().forEach(variable -> variables.put(variable.name(), variable.value()));
            return let.body();
        } else if (step instanceof Expr.Identifier name) {
            return variables.remove(name.name());
        } else if (step instanceof Expr.FieldAccess access) {
            isFile |= keys.isEmpty() && access.field().equals("Content");
            return access.target();
        } else if (step instanceof Expr.ItemAccess access) {
            if (access.selector() instanceof Expr.RecordOf key) {
                key.fields()
                        .forEach(field -> text(field.value()).ifPresent(text -> keys.putIfAbsent(field.name(), text)));
            }
            return access.target();
        } else if (step instanceof Expr.Invoke call && call.function() instanceof Expr.Identifier function) {
            if (function.name().equals("NavigationTable.CreateTableOnDemand")
                    && !call.arguments().isEmpty()) {
                return call.arguments().get(0);
            }
            connector = function.name();
        }
        return null;
    }

    private Optional<String> key(String... names) {
        return Stream.of(names).map(keys::get).filter(Objects::nonNull).findFirst();
    }

    private static Optional<String> text(Expr expression) {
        return expression instanceof Expr.Literal literal && literal.value() instanceof TextValue text
                ? Optional.of(text.asText())
                : Optional.empty();
    }
}
