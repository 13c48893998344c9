package io.millrace.workspaces.format;

import io.millrace.mashup.syntax.Source;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.settings.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import tools.jackson.databind.JsonNode;

/** Reads the formats that keep M and its metadata in separate files: Fabric's Git folders and templates. */
final class FabricPackages {
    private static final String MASHUP = "mashup.pq";
    private static final String MODEL = "model.json";

    private FabricPackages() {}

    /** The file of a Git folder that holds the M. Some tools put an export there, in place of Fabric's two files. */
    static Path textFile(Path folder) {
        boolean export = !Files.exists(folder.resolve(MASHUP)) && Files.exists(folder.resolve(MODEL));
        return folder.resolve(export ? MODEL : MASHUP);
    }

    static DataflowDocument readFolder(Path folder, String name) {
        String prefix = folder.getFileName() + "/";
        Path file = textFile(folder);
        if (file.endsWith(MODEL)) {
            return ExportReader.parse(TextFiles.read(file), prefix + MODEL)
                    .orElseThrow(
                            () -> new DefinitionException(
                                    prefix + MODEL
                                            + ": This is not a dataflow's export, because it has no 'pbi:mashup'. Export the dataflow again."));
        }
        Source source = new Source(prefix + MASHUP, TextFiles.read(file));
        Path metadataFile = folder.resolve("queryMetadata.json");
        if (!Files.exists(metadataFile)) {
            return DataflowDocument.ofSection(name, source);
        }
        JsonNode root = Json.parse(TextFiles.read(metadataFile), prefix + "queryMetadata.json");
        JsonNode session = root.at("/editingSession/editingSessionMashup");
        JsonNode metadata = session.isMissingNode() ? root : session;
        Set<String> unloaded = Json.queriesWhere(
                metadata.path("queriesMetadata"),
                "queryName",
                query -> !query.path("loadEnabled").asBoolean(true));
        return new DataflowDocument(
                name,
                "",
                source,
                null,
                Json.text(metadata, "documentLocale"),
                query -> !unloaded.contains(query),
                Map.of(),
                DeclaredDestinations.of(metadata.path("queriesMetadata"), prefix + "queryMetadata.json"),
                metadata.path("allowNativeQueries").asBoolean(false));
    }

    static DataflowDocument readTemplate(Path path, String name) {
        String file = String.valueOf(path.getFileName());
        try (ZipFile zip = new ZipFile(path.toFile())) {
            Source source = new Source(file, entry(zip, "MashupDocument.pq", file));
            JsonNode metadata = Json.parse(entry(zip, "MashupMetadata.json", file), file);
            Set<String> loaded = Json.queriesWhere(
                    metadata.path("QueriesMetadata"),
                    "QueryName",
                    query -> query.path("LoadEnabled").asBoolean(false));
            return new DataflowDocument(
                    name,
                    "",
                    source,
                    null,
                    Json.text(metadata, "DocumentLocale"),
                    loaded::contains,
                    Map.of(),
                    DeclaredDestinations.of(metadata.path("QueriesMetadata"), file),
                    false);
        } catch (IOException e) {
            throw new DefinitionException(file + ": This is not a readable zip file. Export the template again.");
        }
    }

    private static String entry(ZipFile zip, String name, String file) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new DefinitionException(file + ": The template has no " + name + ". Export it again.");
        }
        try (InputStream in = zip.getInputStream(entry)) {
            return TextFiles.decode(in.readAllBytes(), file);
        }
    }
}
