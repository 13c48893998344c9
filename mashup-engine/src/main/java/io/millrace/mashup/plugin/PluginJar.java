package io.millrace.mashup.plugin;

import io.millrace.mashup.value.Fault;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * A jar in a folder of plug-ins.
 *
 * @param digest changes whenever anything in the jar does
 * @param listsPlugins false for a library or a JDBC driver
 */
record PluginJar(Path path, String digest, boolean listsPlugins) {
    /** In the order of their names. */
    static List<PluginJar> in(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .map(file -> read(file.toAbsolutePath()))
                    .toList();
        } catch (IOException e) {
            throw new Fault(
                    Fault.Reason.DEFINITION,
                    "The folder of plug-ins " + folder + " cannot be read. Check that it exists, and its permissions.",
                    e);
        }
    }

    /** The digest is of the checksums in the jar's directory, since reading a large driver would slow every command. */
    private static PluginJar read(Path path) {
        try (ZipFile jar = new ZipFile(path.toFile())) {
            String entries = jar.stream()
                    .map(entry -> entry.getName() + " " + entry.getSize() + " " + entry.getCrc())
                    .sorted()
                    .collect(Collectors.joining("\n"));
            return new PluginJar(
                    path,
                    UUID.nameUUIDFromBytes(entries.getBytes(StandardCharsets.UTF_8))
                            .toString(),
                    jar.getEntry("META-INF/services/" + Plugin.class.getName()) != null);
        } catch (IOException e) {
            throw broken(path, "it is not a jar that can be read (" + e.getMessage() + ")", e);
        }
    }

    URL url() {
        try {
            return path.toUri().toURL();
        } catch (MalformedURLException e) {
            throw broken(path, e.toString(), e);
        }
    }

    /** Makes the plug-ins that this jar lists, and no others, so that a failure can be traced to it. */
    List<Plugin> plugins(ClassLoader allJars) throws IOException {
        try (URLClassLoader own = new URLClassLoader(new URL[] {url()}, allJars) {
            @Override
            public Enumeration<URL> getResources(String name) throws IOException {
                return findResources(name);
            }
        }) {
            return ServiceLoader.load(Plugin.class, own).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        }
    }

    static Fault broken(Path jar, String why, Throwable cause) {
        return new Fault(
                Fault.Reason.DEFINITION,
                "The plug-in " + jar + " cannot be loaded: " + why + ". Replace it, or remove it.",
                cause);
    }
}
