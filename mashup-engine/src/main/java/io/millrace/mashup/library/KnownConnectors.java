package io.millrace.mashup.library;

import java.util.ArrayList;
import java.util.List;

/** The names of M's connectors, so that one that no plug-in declares is reported as unsupported and not as unknown. */
public final class KnownConnectors {
    /** Every connector that M is known to have, by family. Those that nobody declares are reported as unsupported. */
    private static final String KNOWN = """
            Access: Database
            AccessControlEntry: ConditionToIdentities
            ActiveDirectory: Domains
            AdobeAnalytics: Cubes
            AdoDotNet: DataSource Query
            AmazonRedshift: Database
            AnalysisServices: Database Databases
            AzureDataExplorer: Contents
            AzureStorage: BlobContents Blobs DataLake DataLakeContents Tables
            Cdm: Contents
            CommonDataService: Database
            Cube: AddAndExpandDimensionColumn AddMeasureColumn ApplyParameter AttributeMemberId AttributeMemberProperty
            Cube: CollapseAndRemoveColumns Dimensions DisplayFolders MeasureProperties MeasureProperty Measures
            Cube: Parameters Properties PropertyKey ReplaceDimensions Transform
            Databricks: Catalogs
            DB2: Database
            DeltaLake: Metadata Table
            Essbase: Cubes
            Excel: CurrentWorkbook
            Exchange: Contents
            Fabric: Warehouse
            FabricAI: Prompt
            FabricSql: Contents
            Facebook: Graph
            File: Contents
            Folder: Contents Files
            GoogleAnalytics: Accounts
            GoogleBigQuery: Database
            GoogleSheets: Contents
            Hdfs: Contents Files
            HdInsight: Containers Contents Files
            Identity: From IsMemberOf
            IdentityProvider: Default
            Informix: Database
            Lakehouse: Contents
            MySQL: Database
            OData: Feed
            Odbc: DataSource InferOptions Query
            OleDb: DataSource Query
            Oracle: Database
            PostgreSQL: Database
            PowerBI: Dataflows Datamarts
            PowerPlatform: Dataflows
            Python: Execute
            R: Execute
            Salesforce: Data Reports
            SapBusinessWarehouse: Cubes
            SapHana: Database
            SharePoint: Contents Files Tables
            Snowflake: Databases
            Soda: Feed
            Sql: Database Databases
            Sybase: Database
            Teradata: Database
            Value: NativeQuery ResourceExpression
            Web: BrowserContents Contents Headers
            WebAction: Request
            """;

    private KnownConnectors() {}

    static void declareUnsupported(Library library) {

        names().forEach(library::unsupported);
        List.of("Pdf.Tables", "RData.FromBinary", "Tables.GetRelationships", "DirectQueryCapabilities.From")
                .forEach(library::unsupported);
    }

    /** Whether a function of the library reaches outside, supported or not. */
    public static boolean isConnector(String name) {
        return names().contains(name);
    }

    private static List<String> names() {
        List<String> names = new ArrayList<>();
        for (String line : KNOWN.split("\n")) {
            String[] family = line.split(":");
            for (String member : family[1].strip().split(" ")) {
                names.add(family[0] + "." + member);
            }
        }
        return names;
    }
}
