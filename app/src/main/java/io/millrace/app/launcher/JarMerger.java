package io.millrace.app.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Makes one jar of the installed ones, with their native libraries unpacked beside it. Java takes a fifth of a second to open them all, and
 * the drivers would unpack 60 MB at every start. The launcher runs this once.
 */
final class JarMerger {
    private static final String DUCKDB = "libduckdb_java.so_";
    private static final String SERVICES = "META-INF/services/";

    /** DuckDB's driver looks for its own beside a jar that lacks it. The launcher tells SQLite's where to look. */
    private static final List<String> NATIVE_LIBRARIES = List.of(
            DUCKDB + duckDbPlatform(),
            LibraryLoaderUtil.getNativeLibResourcePath().substring(1) + "/" + LibraryLoaderUtil.getNativeLibName());

    /** What speaks of one jar alone. A signature would also keep Java from sharing its classes. */
    private static final Pattern OF_ONE_JAR =
            Pattern.compile("META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]+\\.(SF|RSA|DSA|EC))|(.*/)?module-info\\.class");

    private final Path folder;
    private final ZipArchiveOutputStream merged;
    private final Set<String> taken = new HashSet<>();
    private final Map<String, ByteArrayOutputStream> services = new TreeMap<>();

    private JarMerger(Path folder, ZipArchiveOutputStream merged) {
        this.folder = folder;
        this.merged = merged;
    }

    /** Takes the folder of the jars, and a new folder for the result. */
    public static void main(String[] arguments) throws IOException {
        merge(Path.of(arguments[0]), Files.createDirectory(Path.of(arguments[1])));
    }

    static void merge(Path lib, Path folder) throws IOException {
        try (Stream<Path> files = Files.list(lib);
                ZipArchiveOutputStream merged = new ZipArchiveOutputStream(folder.resolve("millrace.jar"))) {
            JarMerger merger = new JarMerger(folder, merged);
            merger.write(JarFile.MANIFEST_NAME, "Manifest-Version: 1.0\nMulti-Release: true\n\n".getBytes(UTF_8));
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                merger.add(jar);
            }
            for (Map.Entry<String, ByteArrayOutputStream> service : merger.services.entrySet()) {
                merger.write(service.getKey(), service.getValue().toByteArray());
            }
        }
    }

    private void add(Path jar) throws IOException {
        try (JarFile declared = new JarFile(jar.toFile(), false, JarFile.OPEN_READ, JarFile.runtimeVersion());
                ZipFile zip = ZipFile.builder().setPath(jar).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                String name = entry.getName();
                if (NATIVE_LIBRARIES.contains(name)) {
                    try (InputStream library = zip.getInputStream(entry)) {
                        Files.copy(library, folder.resolve(name.substring(name.lastIndexOf('/') + 1)));
                    }
                } else if (name.startsWith(SERVICES) && !entry.isDirectory()) {
                    ByteArrayOutputStream providers =
                            services.computeIfAbsent(name, key -> new ByteArrayOutputStream());
                    zip.getInputStream(entry).transferTo(providers);
                    providers.write('\n');
                } else if (!OF_ONE_JAR.matcher(name).matches()
                        && !name.startsWith(DUCKDB)
                        && (declared.isMultiRelease() || !name.startsWith("META-INF/versions/"))
                        && taken.add(name)) {
                    merged.addRawArchiveEntry(entry, zip.getRawInputStream(entry));
                }
            }
        }
    }

    private static String duckDbPlatform() {
        String system = System.getProperty("os.name");
        return system.startsWith("Mac")
                ? "osx_universal"
                : system.toLowerCase(Locale.ROOT) + "_"
                        + System.getProperty("os.arch").replace("aarch64", "arm64");
    }

    private void write(String name, byte[] content) throws IOException {
        merged.putArchiveEntry(new ZipArchiveEntry(name));
        merged.write(content);
        merged.closeArchiveEntry();
    }
}
