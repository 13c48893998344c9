package io.millrace.connectors.azure;

import io.millrace.connectors.access.AzureAccounts;
import io.millrace.connectors.file.FileTree;
import io.millrace.connectors.file.SourceBinary;
import io.millrace.connectors.odata.XmlAnswers;
import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.source.FolderEntry;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.source.WebRequest;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** A storage account as a tree, through the Blob service's REST interface. Its containers are the top folders. */
final class AzureBlobs implements FileTree {
    private static final Map<String, String> HEADERS = Map.of("x-ms-version", "2021-08-06");

    private final Sources sources;
    private final String root;
    private final String query;

    /** @param url somewhere in the account. Its query, which would be a SAS, goes with every request */
    AzureBlobs(Sources sources, String url) {
        this.sources = sources;
        this.root = AzureAccounts.root(url) + "/";
        this.query = url.substring(Addresses.withoutQuery(url).length());
    }

    @Override
    public BinaryValue contents(String path) {
        return fetch(url(path));
    }

    @Override
    public List<FolderEntry> children(String folder) {
        if (folder.equals(root)) {
            return pages(Addresses.withParameter(url(root), "comp", "list"))
                    .flatMap(page -> Cursor.<Element>of(XmlAnswers.descendants(page, "Container")))
                    .map(container -> FolderEntry.implied(XmlAnswers.text(container, "Name")))
                    .toList();
        }
        return list(folder, "/").map(Found::entry).toList();
    }

    /** In the service's order, which is that of the whole names. */
    @Override
    public Cursor<Found> files(String folder) {
        return folder.equals(root) ? FileTree.super.files(folder) : list(folder, "");
    }

    /** The file at a path, if it is one. */
    Cursor<Found> file(String path) {
        return list(path, "/")
                .filter(found -> !found.entry().isFolder() && found.path().equals(path));
    }

    /** What has a path that starts a certain way. A delimiter stops the listing at the next folders. */
    private Cursor<Found> list(String start, String delimiter) {
        String container = start.substring(0, start.indexOf('/', root.length()));
        String url = url(container);
        String[][] parameters = {
            {"restype", "container"},
            {"comp", "list"},
            {"include", "metadata"},
            {"prefix", start.substring(container.length() + 1)},
            {"delimiter", delimiter}
        };
        for (String[] parameter : parameters) {
            url = parameter[1].isEmpty() ? url : Addresses.withParameter(url, parameter[0], parameter[1]);
        }
        return pages(url)
                .flatMap(page -> Cursor.<Element>of(XmlAnswers.descendants(page, "BlobPrefix", "Blob")))
                .filter(item -> !isFolderMarker(item))
                .map(item ->
                        found(container + "/" + XmlAnswers.text(item, "Name").replaceFirst("/$", ""), item));
    }

    /** Data lakes, and some tools, keep an empty blob for each folder. */
    private static boolean isFolderMarker(Element item) {
        return item.getLocalName().equals("Blob")
                && (XmlAnswers.text(item, "hdi_isfolder").equalsIgnoreCase("true")
                        || XmlAnswers.text(item, "Name").endsWith("/"));
    }

    private static Found found(String path, Element item) {
        int cut = path.lastIndexOf('/') + 1;
        String name = path.substring(cut);
        return new Found(
                path.substring(0, cut),
                item.getLocalName().equals("BlobPrefix")
                        ? FolderEntry.implied(name)
                        : new FolderEntry(
                                name,
                                false,
                                NumberValue.parse(XmlAnswers.text(item, "Content-Length"))
                                        .asLong(),
                                time(item, "Creation-Time"),
                                time(item, "Last-Modified"),
                                null));
    }

    private static @Nullable Instant time(Element item, String name) {
        String text = XmlAnswers.text(item, name);
        return text.isEmpty() ? null : Instant.from(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text));
    }

    private Cursor<Element> pages(String url) {
        Deque<String> pending = new ArrayDeque<>(List.of(url));
        Set<String> markers = new HashSet<>();
        return () -> {
            if (pending.isEmpty()) {
                return null;
            }
            Element page = XmlAnswers.parse(fetch(pending.remove()), "The listing of " + Addresses.shown(url));
            if (!page.getLocalName().equals("EnumerationResults")) {
                throw MError.dataFormat(
                        "The answer is not a storage account's listing. Check the URL.",
                        TextValue.of(Addresses.shown(url)));
            }
            String marker = XmlAnswers.text(page, "NextMarker");
            if (!markers.add(marker)) {
                throw new Fault(
                        Fault.Reason.DATA,
                        "The listing of " + Addresses.shown(url) + " repeats a page, so it never ends.");
            }
            if (!marker.isEmpty()) {
                pending.add(Addresses.withParameter(url, "marker", marker));
            }
            return page;
        };
    }

    private String url(String path) {
        return root + Addresses.escape(path.substring(root.length())).replace("%2F", "/") + query;
    }

    private BinaryValue fetch(String url) {
        WebRequest request = WebRequest.toAzureStorage(url, HEADERS);
        return new SourceBinary(() -> sources.web(request).body());
    }
}
