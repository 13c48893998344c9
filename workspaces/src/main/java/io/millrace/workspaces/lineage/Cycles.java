package io.millrace.workspaces.lineage;

import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Site;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sorts nodes so that each comes after its dependencies, and finds the cycles among them. */
final class Cycles<T> {
    private final Function<T, List<T>> needs;
    private final Set<T> ordered = new LinkedHashSet<>();
    private final List<T> path = new ArrayList<>();
    private final List<List<T>> found = new ArrayList<>();

    Cycles(Collection<T> nodes, Function<T, List<T>> needs) {
        this.needs = needs;
        nodes.forEach(this::visit);
    }

    private void visit(T node) {
        int earlier = path.indexOf(node);
        if (earlier >= 0) {
            found.add(List.copyOf(path.subList(earlier, path.size())));
        } else if (!ordered.contains(node)) {
            path.add(node);
            needs.apply(node).forEach(this::visit);
            path.remove(path.size() - 1);
            ordered.add(node);
        }
    }

    /** Each node comes after its dependencies. */
    Set<T> ordered() {
        return ordered;
    }

    List<List<T>> found() {
        return found;
    }

    static String describe(List<?> cycle, Site site) {
        String chain = cycle.stream().map(String::valueOf).collect(Collectors.joining(" -> "));
        return new Fault(
                        Fault.Reason.DEFINITION,
                        "These queries read each other in a cycle: " + chain + " -> " + cycle.get(0)
                                + ". Remove one of the references.")
                .at(site)
                .describe();
    }
}
