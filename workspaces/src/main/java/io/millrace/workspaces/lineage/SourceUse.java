package io.millrace.workspaces.lineage;

import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.workspaces.model.Entity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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
        return entity.syntax()
                .flatMap(SyntaxNode::walk)
                .flatMap(call ->
                        Stream.ofNullable(CONNECTORS.get(call.calledFunction())).map(connector -> of(connector, call)))
                .distinct()
                .toList();
    }

    private static SourceUse of(Connector connector, SyntaxNode call) {
        Map<String, String> details = new LinkedHashMap<>();
        for (int i = 0;
                i < Math.min(connector.arguments().size(), call.arguments().size());
                i++) {
            String text = known(call.arguments().get(i), 0).start();
            if (!text.isEmpty()) {
                details.put(connector.arguments().get(i), Addresses.isUrl(text) ? Addresses.shown(text) : text);
            }
        }
        return new SourceUse(connector.type(), details);
    }

    private static Known known(SyntaxNode node, int depth) {
        if (depth > DEEPEST) {
            return Known.NOTHING;
        }
        if (node.expression() instanceof Expr.Binary binary
                && (binary.operator() == BinaryOp.COMBINE || binary.operator() == BinaryOp.META)) {
            Known left = known(node.at(binary.left()), depth + 1);
            if (!left.whole() || binary.operator() == BinaryOp.META) {
                return left;
            }
            Known right = known(node.at(binary.right()), depth + 1);
            return new Known(left.start() + right.start(), right.whole());
        }
        return node.literalText()
                .map(text -> new Known(text, true))
                .or(() -> node.resolveOnce().map(next -> known(next, depth + 1)))
                .orElse(Known.NOTHING);
    }
}
