package io.millrace.mashup.source;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** The sources of a dataflow that may send SQL of its own to databases. */
record NativeQuerySources(Sources sources) implements Sources {
    @Override
    public boolean allowsNativeQueries() {
        return true;
    }

    @Override
    public Path file(String path) {
        return sources.file(path);
    }

    @Override
    public List<FolderEntry> folder(String path) {
        return sources.folder(path);
    }

    @Override
    public WebResponse web(WebRequest request) {
        return sources.web(request);
    }

    @Override
    public ResolvedServer server(String address, String database) {
        return sources.server(address, database);
    }

    @Override
    public boolean isMappedToFolder(String url) {
        return sources.isMappedToFolder(url);
    }

    @Override
    public <T> T remembered(Object key, Supplier<T> work) {
        return sources.remembered(key, work);
    }

    @Override
    public void observeLive() {
        sources.observeLive();
    }

    @Override
    public boolean hasObservedLive() {
        return sources.hasObservedLive();
    }
}
