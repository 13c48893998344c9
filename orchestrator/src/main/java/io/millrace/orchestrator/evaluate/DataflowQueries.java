package io.millrace.orchestrator.evaluate;

import io.millrace.compute.engine.ComputeEngine;
import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.eval.LoadedSection;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.Memo;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Section;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.plan.DataflowNavigation;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Link;
import io.millrace.workspaces.model.Query;
import io.millrace.workspaces.model.QueryShape;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One dataflow's M during one run. An unloaded query is evaluated once, however many entities use it. */
public final class DataflowQueries {
    private final Dataflow dataflow;
    private final RunData data;
    private final ComputeEngine engine;
    private final Context context;
    private final Environment environment;
    private final Set<String> usedBySeveral;
    private final LoadedSection section;
    private final Supplier<DataflowQueries> inOrder;

    /** The entities as M that can see their order gets them. */
    private record InOrder(RunData data) implements DataflowNavigation.Entities {
        @Override
        public List<DataflowNavigation.Named> workspaces() {
            return data.workspaces();
        }

        @Override
        public List<DataflowNavigation.Named> dataflows(String workspace) {
            return data.dataflows(workspace);
        }

        @Override
        public List<String> entities(String workspace, String dataflow) {
            return data.entities(workspace, dataflow);
        }

        @Override
        public TableValue table(@Nullable String workspace, String dataflow, String entity) {
            return data.inOrder(data.table(workspace, dataflow, entity)).asTable();
        }
    }

    DataflowQueries(Dataflow dataflow, List<Entity> planned, RunData data, ComputeEngine engine, Context context) {
        this.dataflow = dataflow;
        this.data = data;
        this.engine = engine;
        this.context = context;
        this.environment = new Environment(DataflowNavigation.library(() -> data), context);
        this.usedBySeveral = usedBySeveral(planned.stream()
                .filter(entity -> entity.dataflow().name().equals(dataflow.name()))
                .toList());
        this.section = environment.load(dataflow.section(), this::resolve);
        this.inOrder = new Memo<>(() -> new DataflowQueries(this));
    }

    private DataflowQueries(DataflowQueries plain) {
        this.dataflow = plain.dataflow;
        this.data = plain.data;
        this.engine = plain.engine;
        this.context = plain.context;
        this.environment = new Environment(DataflowNavigation.library(() -> new InOrder(plain.data)), context);
        this.usedBySeveral = plain.usedBySeveral;
        this.section = environment.load(
                dataflow.section(),
                (member, definition) -> readsEntities(plain.dataflow.query(member.name()))
                        ? plain.data.inOrder(resolve(member, definition))
                        : plain.evaluate(new Expr.Identifier(member.site(), member.name(), false)));
        this.inOrder = () -> this;
    }

    /** The same M over entities whose sort is restored. The queries that read none are shared with this. */
    synchronized DataflowQueries inOrder() {
        return inOrder.get();
    }

    private boolean readsEntities(Query query) {
        return query.isLoaded()
                || dataflow.partsOf(query).stream()
                        .map(Query::references)
                        .anyMatch(used -> !Collections.disjoint(used.library().keySet(), Link.FUNCTIONS)
                                || used.members().keySet().stream()
                                        .anyMatch(name -> dataflow.query(name).isLoaded()));
    }

    /** A query that only feeds another unloaded one is evaluated once when that one is. */
    private static Set<String> usedBySeveral(List<Entity> entities) {
        Map<String, Integer> users = new HashMap<>();
        Map<String, Map<String, Query>> referrers = new HashMap<>();
        for (Entity entity : entities) {
            for (Query part : entity.parts()) {
                users.merge(part.name(), 1, Integer::sum);
                part.references()
                        .members()
                        .keySet()
                        .forEach(used -> referrers
                                .computeIfAbsent(used, name -> new HashMap<>())
                                .put(part.name(), part));
            }
        }
        return referrers.entrySet().stream()
                .filter(used -> users.getOrDefault(used.getKey(), 0) > 1)
                .filter(used -> used.getValue().size() > 1
                        || used.getValue().values().stream().anyMatch(only -> only.shape() != QueryShape.UNKNOWN))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private Value resolve(Section.Member member, Lazy definition) {
        Query query = dataflow.query(member.name());
        if (query.unresolved() != null) {
            throw new Fault(Fault.Reason.DEFINITION, query.unresolved());
        }
        if (query.parameter() != null) {
            return query.parameter();
        }
        if (query.isLoaded()) {
            return data.read(new EntityName(dataflow.name(), member.name()));
        }
        Value value = definition.force();
        boolean worthSharing = value instanceof TableValue table
                && usedBySeveral.contains(member.name())
                && !table.isAnnotated()
                && !(table instanceof StoredTable)
                && !DataflowNavigation.isNavigation(table);
        return worthSharing ? engine.shared(value.asTable()) : value;
    }

    public Context context() {
        return context;
    }

    public Value evaluate(Query query) {
        return evaluate(query.member().value());
    }

    public Value evaluate(Expr expression) {
        return section.evaluate(expression);
    }

    /** Evaluates a query with other values for some parameters. What does not depend on them is still shared. */
    public Value evaluate(Query query, Map<String, Value> parameters) {
        return environment
                .load(dataflow.section(), (member, definition) -> {
                    Query used = dataflow.query(member.name());
                    Value given = parameters.get(member.name());
                    if (given != null) {
                        return given;
                    }
                    boolean affected = !used.isLoaded()
                            && dataflow.partsOf(used).stream().anyMatch(part -> parameters.containsKey(part.name()));
                    return affected
                            ? definition.force()
                            : section.evaluate(new Expr.Identifier(member.site(), member.name(), false));
                })
                .evaluate(query.member().value());
    }

    /** A function in this dataflow's culture and time zone. It sees the library, but none of the dataflow's queries. */
    public FunctionValue function(Expr.Lambda syntax) {
        return environment.evaluate(syntax).asFunction();
    }
}
