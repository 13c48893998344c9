package io.millrace.workspaces.format;

import io.millrace.mashup.analysis.Binding;
import io.millrace.mashup.analysis.NameScope;
import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Section;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the table or file that a destination's query navigates to, from its syntax alone. */
final class DestinationTarget {

    private final Map<String, String> keys = new HashMap<>();
    private @Nullable String connector;
    private boolean isFile;

    private DestinationTarget() {}

    /** @param table the name of the table, if the query ends at what holds it */
    static String describe(Section section, String query, @Nullable String table) {
        DestinationTarget target = new DestinationTarget();
        Map<String, Expr> queries = new HashMap<>();
        section.members().forEach(member -> queries.put(member.name(), member.value()));
        new Binding(NameScope.ofQueries(queries), query)
                .definition()
                .ifPresent(start -> start.resolve(target::stepBack));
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

    /**
     * Notes a step's keys, and goes to the step that it reads. The walk is backwards, so of keys with one name the last
     * wins.
     */
    private Optional<SyntaxNode> stepBack(SyntaxNode step) {
        if (step.expression() instanceof Expr.FieldAccess access) {
            isFile |= keys.isEmpty() && access.field().equals("Content");
            return Optional.of(step.at(access.target()));
        } else if (step.expression() instanceof Expr.ItemAccess access) {
            if (access.selector() instanceof Expr.RecordOf key) {
                key.fields()
                        .forEach(field -> step.at(field.value())
                                .literalText()
                                .ifPresent(text -> keys.putIfAbsent(field.name(), text)));
            }
            return Optional.of(step.at(access.target()));
        } else if (step.expression() instanceof Expr.Invoke call
                && call.function() instanceof Expr.Identifier function) {
            if (function.name().equals("NavigationTable.CreateTableOnDemand")
                    && !call.arguments().isEmpty()) {
                return Optional.of(step.arguments().get(0));
            }
            connector = function.name();
        }
        return Optional.empty();
    }

    private Optional<String> key(String... names) {
        return Stream.of(names).map(keys::get).filter(Objects::nonNull).findFirst();
    }
}
