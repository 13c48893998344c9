package io.millrace.orchestrator.order;

import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Site;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Link;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What becomes, in one entity's M, of the rows of an input whose order is lost. Use it within an evaluation, which has a deep stack. */
final class LostOrder {
    private static final Set<Kind> NESTING = Set.of(Kind.ANY, Kind.ANYNONNULL, Kind.TABLE, Kind.LIST, Kind.RECORD);

    private final Workspace workspace;
    private final Entity reader;
    private final EntityName input;
    private final Taint rows;
    private final Predicate<EntityName> isHelper;
    private final Map<Site, Link> links = new HashMap<>();
    private final OrderTrace trace;

    LostOrder(
            Workspace workspace,
            Entity reader,
            EntityName input,
            Taint rows,
            Predicate<EntityName> isHelper,
            OrderTrace.Merges merges) {
        this.trace = new OrderTrace(this::given, merges);
        this.rows = rows;
        this.workspace = workspace;
        this.reader = reader;
        this.input = input;
        this.isHelper = isHelper;
        findLinks(reader);
    }

    /** The first place that may depend on the order. */
    Optional<Site> use() {
        result();
        return trace.use();
    }

    /** Whether the entity's own rows come in that order. */
    boolean reachesRows() {
        return result().isLost();
    }

    /** A column whose cells may be tables or lists in that order. */
    Optional<String> reachedColumn(Columns columns) {
        Taint row = result().item();
        return IntStream.range(0, columns.size())
                .filter(position -> NESTING.contains(columns.type(position).base()))
                .mapToObj(columns::name)
                .filter(name -> row.field(name).holdsLost())
                .findFirst();
    }

    private Taint result() {
        return trace.of(reader.dataflow().syntaxOf(reader.query()));
    }

    private void findLinks(Entity entity) {
        for (Link link : Workspace.linksOf(entity)) {
            if (link.entity() == null || link.entity().equals(input.entity())) {
                links.put(link.site(), link);
            }
        }
    }

    private Optional<Taint> given(SyntaxNode node) {
        String query = node.queryName();
        if (query.isEmpty() || !reader.dataflow().query(query).isLoaded()) {
            return Optional.ofNullable(links.get(node.expression().site())).map(link -> linked(node, link));
        }
        EntityName name = new EntityName(reader.dataflow().name(), query);
        if (isHelper.test(name)) {
            findLinks(workspace.entity(name));
            return Optional.empty();
        }
        return Optional.of(name.equals(input) ? rows : Taint.NONE);
    }

    /** A navigation's place is that of its last choice of rows, whose field Data leads on. */
    private Taint linked(SyntaxNode node, Link link) {
        if (node.calledFunction().equals(Link.ENTITY_FUNCTION)) {
            return rows;
        }
        Taint row = Taint.NONE.withField("Data", rows);
        Taint chosen = link.entity() == null ? row.withField("Data", Taint.NONE.withItem(row)) : row;
        return node.expression() instanceof Expr.ItemAccess ? chosen : Taint.NONE.withItem(chosen);
    }
}
