package io.millrace.connectors;

import io.millrace.connectors.azure.AzureConnectors;
import io.millrace.connectors.database.DatabaseFunctions;
import io.millrace.connectors.database.kinds.MySql;
import io.millrace.connectors.database.kinds.PostgreSql;
import io.millrace.connectors.database.kinds.SqlServer;
import io.millrace.connectors.file.FileConnectors;
import io.millrace.connectors.odata.ODataFeed;
import io.millrace.connectors.web.WebConnector;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.plugin.Connector;
import io.millrace.mashup.plugin.DatabaseKind;
import io.millrace.mashup.plugin.Plugin;
import java.util.List;
import java.util.stream.Stream;

/** The connectors and kinds of database that come with Millrace. */
public final class BuiltInPlugin implements Plugin {
    @Override
    public void functions(Library library) {
        DatabaseFunctions.declareNativeQuery(library);
    }

    @Override
    public List<Connector> connectors() {
        return Stream.of(
                        FileConnectors.connectors(),
                        List.of(WebConnector.connector(), ODataFeed.connector()),
                        AzureConnectors.connectors())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<DatabaseKind> databaseKinds() {
        return List.of(new PostgreSql(), new MySql(), new SqlServer());
    }
}
