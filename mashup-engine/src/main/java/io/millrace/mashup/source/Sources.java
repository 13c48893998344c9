package io.millrace.mashup.source;

import io.millrace.mashup.value.Fault;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The only way in which connectors reach the outside. It applies {@code map}, credentials and grants, and records what
 * was read. Something that does not exist is an M error; being refused or cut off is a fault.
 */
public interface Sources {
    /** Refuses everything. */
    Sources NONE = new Sources() {};

    /** The existing local file behind a path, or behind a URL that is mapped to a folder. */
    default Path file(String path) {
        throw refused(path);
    }

    /** Where a path leads after {@code map}, whether or not anything is there. It has been checked against the grants. */
    default Path locate(String path) {
        throw refused(path);
    }

    /** Refuses a folder as a whole, if the grants allow nothing in it. This only words a refusal: each read is still checked. */
    default void checkAnyPathUnder(String folder) {}

    /** What lies directly in a folder, by name. */
    default List<FolderEntry> folder(String path) {
        throw refused(path);
    }

    /** The answer to a request: a success, or one of the statuses that the request handles itself. */
    default WebResponse web(WebRequest request) {
        throw refused(request.url());
    }

    /** Where a server is after {@code map}, and how to sign in to it. Its host has been checked against the grants. */
    default ResolvedServer server(String address, String database) {
        throw refused(address);
    }

    /** The entry of {@code map} for a server, or for that database of it. Nothing is checked, and it may hold secrets. */
    default Optional<String> serverEntry(String address, String database) {
        return Optional.empty();
    }

    /** Where a SharePoint or OneDrive address leads. Nothing is sent. */
    default ResolvedSite site(String url) {
        return new ResolvedSite(url, ResolvedSite.Way.COPY);
    }

    /**
     * The answer of Microsoft Graph to a request that is signed with a site's credential.
     *
     * @param request its URL is a path from Graph's root, or a link that Graph gave
     */
    default WebResponse graph(String site, WebRequest request) {
        throw refused(site);
    }

    /** A local copy of one version of a remote file. It is downloaded only if no earlier run has kept that version. */
    default Path kept(String file, String version, Supplier<Path> download) {
        return download.get();
    }

    /** Whether {@code map} sends a URL to a folder. */
    default boolean isMappedToFolder(String url) {
        return false;
    }

    /** What work gave the first time that an equal key was used in this run. Failures are not kept. */
    default <T> T remembered(Object key, Supplier<T> work) {
        return work.get();
    }

    /** What a connector holds open between reads. */
    interface Resource {
        void close();
    }

    /** The run's one instance of a class, which is closed when the run ends. Empty if nothing would close it. */
    default <T extends Resource> Optional<T> untilClosed(Class<T> type, Supplier<T> create) {
        return Optional.empty();
    }

    /** What {@code map} gives for exactly this name. Nothing is checked, and it may hold secrets. */
    default Optional<String> mapEntry(String name) {
        return Optional.empty();
    }

    /** Runs work without noting what it reads. That must never change, or change only with something that is {@link #watch}ed. */
    default <T> T unobserved(Supplier<T> work) {
        return work.get();
    }

    /** Whether a file or an Azure blob exists. The result of the work at hand holds for as long as that stays as it is. */
    default boolean watch(String path) {
        throw refused(path);
    }

    /** Whether M may send SQL of its own to a database. */
    default boolean allowsNativeQueries() {
        return false;
    }

    /** The same sources, for a dataflow that may send SQL of its own. */
    default Sources allowingNativeQueries() {
        // A proxy, so that a method which is added here cannot be left out of a wrapper.
        InvocationHandler allowing = (proxy, method, arguments) -> {
            try {
                return method.getName().equals("allowsNativeQueries") ? Boolean.TRUE : method.invoke(this, arguments);
            } catch (InvocationTargetException failed) {
                throw failed.getTargetException();
            }
        };
        return (Sources)
                Proxy.newProxyInstance(Sources.class.getClassLoader(), new Class<?>[] {Sources.class}, allowing);
    }

    /** Notes that the result depends on something that cannot be checked later, such as the clock or chance. */
    default void observeLive() {}

    /** Whether {@link #observeLive} may have been called for the work at hand. */
    default boolean hasObservedLive() {
        return true;
    }

    private static Fault refused(String source) {
        return new Fault(Fault.Reason.DENIED, "Data sources cannot be read here, so neither can " + source + ".");
    }
}
