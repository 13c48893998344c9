package io.millrace.connectors.file;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.plugin.Connector;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;
import java.util.List;

/** Files and folders, also those that are synced copies of SharePoint sites. */
public final class FileConnectors {
    private FileConnectors() {}

    public static List<Connector> connectors() {
        return List.of(
                Connector.of("File", Connector.Address.FILE)
                        .function(
                                "File.Contents(path as text, optional options as nullable record) as binary",
                                "path",
                                FileConnectors::contents),
                listing(Connector.of("Folder", Connector.Address.FOLDER), "Folder", "path"),
                listing(Connector.of("SharePointList", Connector.Address.URL), "SharePoint", "url"));
    }

    private static Value contents(Args args) {
        return FileTree.local(args.context().sources())
                .contents(args.text(0))
                .withMetadata(RecordValue.of(
                        Names.of("Content.Type"), FileListings.contentType(FileListings.extension(args.text(0)))));
    }

    private static Connector listing(Connector connector, String family, String address) {
        String parameters = "(" + address + " as text, optional options as nullable record) as table";
        return connector
                .function(
                        family + ".Files" + parameters,
                        address,
                        args -> listings(args).files(args.text(0)))
                .function(
                        family + ".Contents" + parameters,
                        address,
                        args -> listings(args).contents(args.text(0)));
    }

    private static FileListings listings(Args args) {
        return new FileListings(args.context(), FileTree.local(args.context().sources()));
    }
}
