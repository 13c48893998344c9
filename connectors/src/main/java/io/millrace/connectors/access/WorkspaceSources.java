package io.millrace.connectors.access;

import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.source.Credential;
import io.millrace.mashup.source.FolderEntry;
import io.millrace.mashup.source.ResolvedServer;
import io.millrace.mashup.source.ResolvedSite;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.source.WebRequest;
import io.millrace.mashup.source.WebResponse;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MashupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sources of one workspace during one run. Closing it deletes what was downloaded. */
public final class WorkspaceSources implements Sources, AutoCloseable {

    private final Observer observer = new Observer();
    private final Set<String> confirmed = ConcurrentHashMap.newKeySet();
    private final LocalPaths paths;
    private final Prefixes<String> map;
    private final Prefixes<Supplier<Credential>> credentials;
    private final ResponseFiles responseFiles = new ResponseFiles();
    private final MappedRequests mappedRequests = new MappedRequests();
    private final AccessPolicy policy;
    private volatile @Nullable KeptDownloads downloads;
    private final WebClient web;
    private final Map<Object, Object> remembered = new ConcurrentHashMap<>();
    private final Map<Class<?>, Resource> resources = new ConcurrentHashMap<>();

    /**
     * @param map prefixes of paths, URLs and servers, and what replaces each
     * @param credentials by prefix of a URL or server; each is asked for only when its source is read
     */
    public WorkspaceSources(Path workspace, Map<String, String> map, Map<String, Supplier<Credential>> credentials) {
        this(workspace, map, credentials, AccessPolicy.EVERYWHERE);
    }

    public WorkspaceSources(
            Path workspace,
            Map<String, String> map,
            Map<String, Supplier<Credential>> credentials,
            AccessPolicy policy) {
        this.policy = policy;
        this.web = new WebClient(responseFiles, policy);
        this.map = new Prefixes<>(map);
        this.paths = new LocalPaths(workspace.toAbsolutePath().normalize(), this.map);
        this.credentials = new Prefixes<>(credentials);
    }

    /** Runs work, and notes under {@code name} what this thread and the threads that it starts observe. */
    public <T> T readingAs(Object name, Supplier<T> work) {
        return observer.readingAs(name, work);
    }

    /** The name under which the work at hand is reading. */
    public <N> N reader(Class<N> type) {
        return observer.reader(type);
    }

    /** What has been observed so far under a name, sorted. {@link #stillHolds} checks each. */
    public List<String> observations(Object name) {
        return observer.observations(name);
    }

    /** What has been seen of local files and folders, by reading them or by finding them unchanged. */
    public Set<String> localObservations() {
        return Stream.concat(observer.all(), confirmed.stream())
                .filter(observation -> Observations.localPathOf(observation).isPresent())
                .collect(Collectors.toSet());
    }

    @Override
    public boolean hasObservedLive() {
        return observer.hasObservedLive();
    }

    @Override
    public <T> T unobserved(Supplier<T> work) {
        return observer.unobserved(work);
    }

    @Override
    public void observeLive() {
        observer.observe(Observations.LIVE);
    }

    @Override
    public boolean watch(String path) {
        if (LocalPaths.isLocal(map.find(path).map(Prefixes.Match::setting).orElse(path))) {
            return observer.observeFile(locate(path));
        }
        String state = blobState(path);
        // A query may be a signature, which is not to be stored.
        observer.observe(path.contains("?") ? Observations.LIVE : Observations.BLOB + " " + state + " " + path);
        return !state.equals("absent");
    }

    private String blobState(String url) {
        WebResponse answer = unobserved(() -> web(AzureAccounts.request("HEAD", url, Map.of(), null, Set.of(404))));
        return answer.status() == 404
                ? "absent"
                : Addresses.escape(
                        answer.headers().getOrDefault("ETag", UUID.randomUUID().toString()));
    }

    /** Whether reading the same thing now would give what it gave when it was observed. */
    public boolean stillHolds(String observation) {
        String[] parts = observation.split(" ", 3);
        try {
            boolean holds = parts[0].equals(Observations.BLOB)
                    ? blobState(parts[2]).equals(parts[1])
                    : Observations.stillHolds(observation);
            if (holds) {
                confirmed.add(observation);
            }
            return holds;
        } catch (MashupException reportedByTheRead) {
            return false;
        }
    }

    @Override
    public Optional<String> mapEntry(String name) {
        return map.find(name).filter(match -> match.rest().isEmpty()).map(Prefixes.Match::setting);
    }

    @Override
    public Path file(String path) {
        Path local = locate(path);
        if (!observer.observeFile(local)) {
            throw paths.notFound("file", path, local);
        }
        return local;
    }

    @Override
    public List<FolderEntry> folder(String path) {
        if (Addresses.isUrl(path)
                && map.find(path).isEmpty()
                && !map.segmentsAfter(path).isEmpty()) {
            // People sync a site's libraries, not the site, which then holds just what is mapped.
            return map.segmentsAfter(path).stream().map(FolderEntry::implied).toList();
        }
        Path local = locate(path);
        if (!Files.isDirectory(local)) {
            observer.observeAbsent(local);
            throw paths.notFound("folder", path, local);
        }
        try {
            List<FolderEntry> entries = LocalFiles.list(local);
            observer.observe(Observations.folder(local, entries));
            return entries;
        } catch (IOException e) {
            throw Observer.unreadable(local, e);
        }
    }

    @Override
    public Path locate(String path) {
        Path found = paths.uncheckedPath(path);
        policy.checkPath(found);
        return found;
    }

    @Override
    public void checkAnyPathUnder(String folder) {
        policy.checkAnyPathUnder(paths.uncheckedPath(folder));
    }

    @Override
    public WebResponse web(WebRequest request) {
        String url = Addresses.isUrl(request.url()) ? request.url() : "http://" + request.url();
        Optional<Prefixes.Match<String>> match = map.find(request.url());
        if (match.isPresent() && LocalPaths.isLocal(match.get().setting())) {
            return fromFolder(request, match.get());
        }
        if (match.isEmpty() && (url.startsWith("file:") || Addresses.hasWindowsRoot(request.url()))) {
            return new WebResponse(200, Map.of(), file(request.url()));
        }
        String target = match.isPresent() ? afterMap(request.url()) : url;
        observeLive();
        return web.fetch(request, target, credential(target, url, match));
    }

    @Override
    public ResolvedSite site(String url) {
        Optional<Prefixes.Match<String>> match = map.find(url);
        String target = afterMap(url);
        boolean hasMappedLibraries = match.isEmpty() && map.under(url).stream().anyMatch(LocalPaths::isLocal);
        if (hasMappedLibraries
                || !Addresses.isUrl(target)
                || EntraResources.graphOf(target).isEmpty()) {
            return new ResolvedSite(target, ResolvedSite.Way.COPY);
        }
        Credential credential = credential(target, url, match);
        return new ResolvedSite(
                target,
                credential instanceof Credential.Entra
                        ? ResolvedSite.Way.ENTRA
                        : credential instanceof Credential.Token || credential instanceof Credential.OAuthClient
                                ? ResolvedSite.Way.TOKEN
                                : ResolvedSite.Way.NONE);
    }

    private String afterMap(String url) {
        return mapped(map, url);
    }

    private static String mapped(Prefixes<String> map, String address) {
        return map.find(address)
                .map(found -> found.setting().replaceFirst("/+$", "") + found.rest())
                .orElse(address);
    }

    @Override
    public WebResponse graph(String site, WebRequest request) {
        observeLive();
        String graph = EntraResources.graphOf(afterMap(site)).orElseThrow();
        String root = afterMap(graph) + "/";
        String url = request.url().replaceFirst("^(" + Pattern.quote(graph) + ")?/", Matcher.quoteReplacement(root));
        if (!url.startsWith(root)) {
            throw new Fault(
                    Fault.Reason.DATA,
                    "Graph gave a link to " + Addresses.shown(url)
                            + ", which is another server, so it is not followed.");
        }
        Credential credential = credential(afterMap(site), site, map.find(site));
        map.find(graph)
                .ifPresent(elsewhere -> credentialAt(afterMap(site))
                        .or(() -> credentialAt(site))
                        .ifPresent(kept -> policy.checkCredential(kept.prefix(), elsewhere.setting())));
        return web.fetch(
                request, url, credential instanceof Credential.Entra entra ? entra.orScope(graph) : credential);
    }

    /** Has the files that {@link #kept} downloads stay in a folder for later runs. Call it before anything is read. */
    public WorkspaceSources keepingDownloadsIn(Path folder) {
        downloads = new KeptDownloads(folder);
        return this;
    }

    @Override
    public Path kept(String file, String version, Supplier<Path> download) {
        observeLive();
        KeptDownloads folder = downloads;
        return remembered(
                List.of(KeptDownloads.class, file, version),
                () -> folder == null ? download.get() : folder.get(file, version, download, responseFiles));
    }

    private WebResponse fromFolder(WebRequest request, Prefixes.Match<String> match) {
        Path folder = paths.local(match.setting(), "");
        Path file = paths.localCopy(match.setting(), match.rest().split("[?#]", 2)[0]);
        policy.checkPath(file);
        if (file.startsWith(LocalFiles.ignoringCase(folder))) {
            String name = String.valueOf(file.getFileName());
            List<String> suffixes = new ArrayList<>(MappedRequests.suffixes(request));
            suffixes.add("");
            for (String suffix : suffixes) {
                Path answer = file.resolveSibling(name + suffix);
                if (Files.exists(answer)) {
                    policy.checkPath(answer);
                }
                if (observer.observeFile(answer)) {
                    mappedRequests.claim(answer, request, name);
                    return new WebResponse(200, Map.of(), answer);
                }
            }
        }
        if (!request.handledStatuses().contains(404)) {
            throw WebClient.failure(request.url(), 404)
                    .advise("The URL is mapped to " + file + ", which does not exist. Add the file, or correct map in "
                            + "workspace.yaml.")
                    .advise(LocalFiles.nearName(file));
        }
        return new WebResponse(404, Map.of(), responseFiles.holding("404 Not Found: " + file.getFileName()));
    }

    @Override
    public boolean isMappedToFolder(String url) {
        return map.find(url)
                .filter(match -> LocalPaths.isLocal(match.setting()))
                .isPresent();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T remembered(Object key, Supplier<T> work) {
        // No lock is held during the work, so that each caller can be cancelled by itself.
        Object known = remembered.get(key);
        if (known == null) {
            T found = work.get();
            known = remembered.computeIfAbsent(key, unused -> found);
        }
        return (T) known;
    }

    @Override
    public <T extends Resource> Optional<T> untilClosed(Class<T> type, Supplier<T> create) {
        return Optional.of(type.cast(resources.computeIfAbsent(type, unused -> create.get())));
    }

    @Override
    public ResolvedServer server(String address, String database) {
        observeLive();
        ServerEntry entry = ServerEntry.find(map, address, database);
        ResolvedServer checked = entry.resolve(policy);
        return new ResolvedServer(
                checked.address(),
                checked.jdbc(),
                checked.database(),
                checked.tls(),
                forDatabase(
                        credential(entry.credentialKey(), address + "/" + database, entry.match()), checked.host()));
    }

    @Override
    public Optional<String> serverEntry(String address, String database) {
        return ServerEntry.find(map, address, database).match().map(Prefixes.Match::setting);
    }

    /** A driver is given the token, which is renewed for each connection that needs it. */
    private @Nullable Credential forDatabase(@Nullable Credential credential, String host) {
        if (credential instanceof Credential.Kerberos account) {
            // The realm's name leads to its servers.
            policy.checkHost(account.realm(), -1);
        }
        return credential instanceof Credential.Exchanged exchanged
                ? new Credential.Token(web.tokens().of(exchanged, EntraResources.ofDatabase(host)))
                : credential;
    }

    /** The credential for where a source really is, or else for where the M says it is. */
    private @Nullable Credential credential(String actual, String written, Optional<Prefixes.Match<String>> mapping) {
        Optional<Prefixes.Match<Supplier<Credential>>> found = credentialAt(actual);
        if (found.isEmpty() && mapping.isPresent()) {
            found = credentialAt(written);
            found.ifPresent(
                    kept -> policy.checkCredential(kept.prefix(), mapping.get().setting()));
        }
        return found.map(kept -> kept.setting().get()).orElse(null);
    }

    private Optional<Prefixes.Match<Supplier<Credential>>> credentialAt(String address) {
        return credentials.find(address).or(() -> credentials.find(address.replaceFirst("^(?i)https?://", "")));
    }

    /** An address after {@code map}. */
    public static String mapped(Map<String, String> map, String address) {
        return mapped(new Prefixes<>(map), address);
    }

    /** The entries of a map through which a source's credential would go to another address. */
    public static Set<String> destinations(Map<String, String> map, String source) {
        Prefixes<String> entries = new Prefixes<>(map);
        Set<String> targets = new TreeSet<>();
        for (String scheme : Addresses.isUrl(source) ? List.of("") : List.of("", "http://", "https://")) {
            entries.find(scheme + source).ifPresent(entry -> targets.add(entry.setting()));
            targets.addAll(entries.under(scheme + source));
        }
        // An address that the M writes without a scheme is read over HTTP.
        entries.find(source.replaceFirst("^(?i)http://", "")).ifPresent(entry -> targets.add(entry.setting()));
        Stream.concat(Stream.of(source), List.copyOf(targets).stream())
                .flatMap(site -> EntraResources.graphOf(site).flatMap(entries::find).stream())
                .forEach(entry -> targets.add(entry.setting()));
        return targets;
    }

    @Override
    public void close() {
        resources.values().forEach(Resource::close);
        responseFiles.close();
        Optional.ofNullable(downloads).ifPresent(KeptDownloads::close);
    }
}
