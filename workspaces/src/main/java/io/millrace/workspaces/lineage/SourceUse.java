package io.millrace.workspaces.lineage;

import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Parts;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.Query;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A data source that an entity's M names.
 *
 * @param type Power BI's word for its kind, such as {@code Sql} or {@code Web}
 * @param details such as {@code url}, as far as constants and parameters tell them, and before {@code map}
 */
public record SourceUse(String type, Map<String, String> details) {
    private static final int DEEPEST = 20;

    private record Connector(String type, List<String> arguments) {
        Connector(String type, String... arguments) {
            this(type, List.of(arguments));
        }
    }

    private static final Map<String, Connector> CONNECTORS = Map.ofEntries(
            Map.entry("File.Contents", new Connector("File", "path")),
            Map.entry("Folder.Files", new Connector("Folder", "path")),
            Map.entry("Folder.Contents", new Connector("Folder", "path")),
            Map.entry("Web.Contents", new Connector("Web", "url")),
            Map.entry("Web.Headers", new Connector("Web", "url")),
            Map.entry("Web.BrowserContents", new Connector("Web", "url")),
            Map.entry("OData.Feed", new Connector("OData", "url")),
            Map.entry("SharePoint.Files", new Connector("SharePointList", "url")),
            Map.entry("SharePoint.Contents", new Connector("SharePointList", "url")),
            Map.entry("AzureStorage.Blobs", new Connector("AzureBlobs", "account")),
            Map.entry("AzureStorage.BlobContents", new Connector("AzureBlobs", "url")),
            Map.entry("AzureStorage.DataLake", new Connector("AzureDataLakeStorage", "url")),
            Map.entry("AzureStorage.DataLakeContents", new Connector("AzureDataLakeStorage", "url")),
            Map.entry("Sql.Database", new Connector("Sql", "server", "database")),
            Map.entry("Sql.Databases", new Connector("Sql", "server")),
            Map.entry("PostgreSQL.Database", new Connector("PostgreSql", "server", "database")),
            Map.entry("MySQL.Database", new Connector("MySql", "server", "database")));

    /** The start of a text, and whether that is all of it. */
    private record Known(String start, boolean whole) {
        static final Known NOTHING = new Known("", false);
    }

    public static List<SourceUse> of(Entity entity) {
        Set<SourceUse> found = new LinkedHashSet<>();
        for (Query part : entity.parts()) {
            Map<String, Expr> variables = new HashMap<>();
            Deque<Expr> pending = new ArrayDeque<>(List.of(part.member().value()));
            while (!pending.isEmpty()) {
                Expr expression = pending.poll();
                if (expression instanceof Expr.Let let) {
                    let.variables().forEach(variable -> variables.put(variable.name(), variable.value()));
                }
                if (expression instanceof Expr.Invoke call
                        && call.function() instanceof Expr.Identifier name
                        && part.references().library().containsKey(name.name())) {
                    Optional.ofNullable(CONNECTORS.get(name.name()))
                            .ifPresent(connector -> found.add(of(connector, call, variables, entity.dataflow())));
                }
                pending.addAll(Parts.of(expression));
            }
        }
        return List.copyOf(found);
    }

    private static SourceUse of(Connector connector, Expr.Invoke call, Map<String, Expr> variables, Dataflow dataflow) {
        Map<String, String> details = new LinkedHashMap<>();
        for (int i = 0;
                i < Math.min(connector.arguments().size(), call.arguments().size());
                i++) {
            String text = known(call.arguments().get(i), variables, dataflow, 0).start();
            if (!text.isEmpty()) {
                details.put(connector.arguments().get(i), Addresses.isUrl(text) ? Addresses.shown(text) : text);
            }
        }
        return new SourceUse(connector.type(), details);
    }

    private static Known known(Expr expression, Map<String, Expr> variables, Dataflow dataflow, int depth) {
        if (depth > DEEPEST) {
            return Known.NOTHING;
        }
        if (expression instanceof Expr.Literal literal) {
            return known(literal.value());
        }
        if (expression instanceof Expr.Binary binary
                && (binary.operator() == BinaryOp.COMBINE || binary.operator() == BinaryOp.META)) {
            Known left = known(binary.left(), variables, dataflow, depth + 1);
            if (!left.whole() || binary.operator() == BinaryOp.META) {
                return left;
            }
            Known right = known(binary.right(), variables, dataflow, depth + 1);
            return new Known(left.start() + right.start(), right.whole());
        }
        if (expression instanceof Expr.Let let) {
            Map<String, Expr> inner = new HashMap<>(variables);
            let.variables().forEach(variable -> inner.put(variable.name(), variable.value()));
            return known(let.body(), inner, dataflow, depth + 1);
        }
        if (!(expression instanceof Expr.Identifier name)) {
            return Known.NOTHING;
        }
        Expr variable = variables.get(name.name());
        if (variable != null) {
            return known(variable, variables, dataflow, depth + 1);
        }
        Query query = dataflow.queries().get(name.name());
        if (query == null) {
            return Known.NOTHING;
        }
        return query.parameter() != null
                ? known(query.parameter())
                : known(query.member().value(), Map.of(), dataflow, depth + 1);
    }

    private static Known known(Value value) {
        return value instanceof TextValue text ? new Known(text.text(), true) : Known.NOTHING;
    }
}
