package io.millrace.connectors;

import io.millrace.connectors.azure.AzureConnectors;
import io.millrace.connectors.database.DatabaseFunctions;
import io.millrace.connectors.file.FileConnectors;
import io.millrace.connectors.odata.ODataFeed;
import io.millrace.connectors.web.WebConnector;
import io.millrace.mashup.library.Library;

/** Declares the connectors that come with Millrace. */
public final class SourceFunctions implements Library.Family {
    @Override
    public void declare(Library library) {
        FileConnectors.declare(library);
        WebConnector.declare(library);
        ODataFeed.declare(library);
        AzureConnectors.declare(library);
        DatabaseFunctions.declare(library);
    }
}
