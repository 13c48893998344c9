package io.millrace.connectors.file;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import java.util.List;

/** Files and folders, also those that are synced copies of SharePoint sites. */
public final class FileConnectors {
    private FileConnectors() {}

    public static void declare(Library library) {
        library.function(
                "File.Contents(path as text, optional options as nullable record) as binary",
                args -> FileTree.local(args.context().sources())
                        .contents(args.text(0))
                        .withMetadata(RecordValue.of(
                                Names.of("Content.Type"),
                                FileListings.contentType(FileListings.extension(args.text(0))))));
        String options = " as text, optional options as nullable record) as table";
        for (String family : List.of("Folder.%s(path", "SharePoint.%s(url")) {
            library.function(
                    family.formatted("Files") + options, args -> listings(args).files(args.text(0)));
            library.function(
                    family.formatted("Contents") + options,
                    args -> listings(args).contents(args.text(0)));
        }
    }

    private static FileListings listings(Args args) {
        return new FileListings(args.context(), FileTree.local(args.context().sources()));
    }
}
