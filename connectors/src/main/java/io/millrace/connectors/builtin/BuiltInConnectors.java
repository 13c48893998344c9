package io.millrace.connectors.builtin;

import io.millrace.connectors.database.DatabaseFunctions;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.Plugin;

public final class BuiltInConnectors implements Plugin {
    @Override
    public void functions(Library library) {
        FileConnectors.declare(library);
        WebConnector.declare(library);
        ODataFeed.declare(library);
        AzureConnectors.declare(library);
        DatabaseFunctions.declare(library);
    }
}
