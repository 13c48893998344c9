package io.millrace.workspaces.format;

import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Section;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.workspaces.model.Destination;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds a Gen2 dataflow's destinations, in each way that Fabric writes them, and the queries it generated for them. */
final class Destinations {
    private static final String TARGET = "_DataDestination";
    private static final String WRITER = "_WriteToDataDestination";
    private static final String MAPPING = "_TransformForWriteToDataDestination";
    private static final String DEFAULT_TARGET = "DefaultDestination";
    private static final Set<String> STAGING = Set.of("DefaultStaging", "FastCopyStaging");

    private final Section section;
    private final List<Destination> found = new ArrayList<>();
    private final Set<String> generated = new HashSet<>();

    /**
     * A destination that is in a dataflow's metadata, and not in its M.
     *
     * @param targetQuery the query that navigates to it, or empty if that is not named
     */
    record Declared(String targetQuery, boolean isDefault, boolean appends) {}

    Destinations(Section section, Map<String, List<Declared>> declared) {
        this.section = section;
        for (Section.Member member : section.members()) {
            int before = found.size();
            readAttributes(member);
            // A dataflow may spell one destination in two ways.
            if (found.size() == before) {
                declared.getOrDefault(member.name(), List.of()).forEach(each -> addDeclared(member.name(), each));
            }
            if (found.size() == before) {
                section.member(member.name() + WRITER).ifPresent(writer -> addWritten(member.name(), writer));
            }
        }
        findGenerated();
    }

    List<Destination> all() {
        return List.copyOf(found);
    }

    boolean has(String query) {
        return found.stream().anyMatch(destination -> destination.query().equals(query));
    }

    /** The queries that only say where and how to write. They call functions that exist only in Fabric. */
    Set<String> generated() {
        return Collections.unmodifiableSet(generated);
    }

    private void readAttributes(Section.Member member) {
        if (field(member.attributes(), "DataDestinations") instanceof ListValue list) {
            for (Value destination : list.values()) {
                add(
                        member.name(),
                        text(field(destination, "Definition", "QueryName")),
                        false,
                        isAppend(field(destination, "Settings")));
                generated.add(text(field(destination, "Settings", "TypeSettings", "TransformationQueryName")));
            }
        }
        if (field(member.attributes(), "BindToDefaultDestination") instanceof LogicalValue bound && bound.asLogical()) {
            addDefault(member.name());
        }
    }

    private void addDeclared(String query, Declared declared) {
        if (declared.isDefault()) {
            addDefault(query);
        } else {
            add(
                    query,
                    declared.targetQuery().isEmpty() ? query + TARGET : declared.targetQuery(),
                    false,
                    declared.appends());
        }
    }

    private void addDefault(String query) {
        add(query, defaultTarget(), true, isAppend(defaultSettings()));
    }

    /** A writer that replaces rows first deletes them, or the whole table. */
    private void addWritten(String query, Section.Member writer) {
        boolean appends = calls(writer.value(), "TableAction.InsertRows")
                && !calls(writer.value(), "TableAction.DeleteRows")
                && !calls(writer.value(), "ValueAction.Replace");
        boolean isDefault = section.member(query + TARGET).isEmpty();
        add(query, isDefault ? defaultTarget() : query + TARGET, isDefault, appends);
    }

    private void add(String query, String targetQuery, boolean isDefault, boolean appends) {
        generated.add(targetQuery);
        found.add(new Destination(
                query, DestinationTarget.describe(section, targetQuery, isDefault ? query : null), appends));
    }

    private void findGenerated() {
        boolean isGen2 = !found.isEmpty() || defaultSettings() instanceof RecordValue;
        if (isGen2) {
            generated.add(defaultTarget());
        }
        for (Section.Member member : section.members()) {
            String name = member.name();
            String staging = text(field(member.attributes(), "Staging"));
            generated.add(staging);
            // Renaming a query, or removing its destination, leaves these behind.
            if (isGen2
                    && (STAGING.contains(name)
                            || name.matches(
                                    "(?s).+(" + TARGET + "|" + WRITER + "|" + MAPPING + ")( ?\\(?\\d+\\)?)?"))) {
                generated.add(name);
            }
        }
        generated.removeIf(name -> section.member(name).isEmpty() || has(name));
    }

    private Value defaultSettings() {
        return field(section.attributes(), "DefaultOutputDestinationSettings");
    }

    private String defaultTarget() {
        String named = text(field(defaultSettings(), "DestinationDefinition", "QueryName"));
        return named.isEmpty() ? DEFAULT_TARGET : named;
    }

    private static boolean isAppend(Value settings) {
        return text(field(settings, "UpdateMethod", "Kind")).equals("Append");
    }

    private static boolean calls(Expr expression, String function) {
        return SyntaxNode.of(expression)
                .walk()
                .anyMatch(node -> node.libraryName().equals(function));
    }

    /** Null if any field on the path is missing. */
    private static Value field(Value value, String... path) {
        Value at = value;
        for (String name : path) {
            at = at instanceof RecordValue record ? record.getOrNull(name) : Value.NULL;
        }
        return at;
    }

    private static String text(Value value) {
        return value instanceof TextValue ? value.asText() : "";
    }
}
