package io.millrace.app.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.sqlite.util.LibraryLoaderUtil;

/** Takes out of the installed jars what would slow every start. The launcher runs this once. */
final class JarTrimmer {
    private static final String LIBRARIES = "libduckdb_java.so_";

    private JarTrimmer() {}

    public static void main(String[] arguments) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of(arguments[0]), "*.jar")) {
            for (Path jar : jars) {
                String name = String.valueOf(jar.getFileName());
                if (name.startsWith("duckdb_jdbc-") && unpackedLibrary(jar)) {
                    remove(jar, entry -> entry.startsWith(LIBRARIES));
                } else if (name.startsWith("sqlite-jdbc-")) {
                    unpackSqlite(jar);
                } else if (name.startsWith("commons-compiler-")) {
                    // Calcite loads two classes of it. Java shares none of a signed jar, and checks the signature each
                    // time.
                    remove(jar, entry -> entry.matches("META-INF/[^/]+\\.(SF|RSA|DSA)"));
                }
            }
        }
    }

    /** DuckDB's driver unpacks 60 MB at every start, unless its library lies beside a jar that lacks it. */
    private static boolean unpackedLibrary(Path driver) throws IOException {
        String system = System.getProperty("os.name");
        String own = LIBRARIES
                + (system.startsWith("Mac")
                        ? "osx_universal"
                        : system.toLowerCase(Locale.ROOT) + "_"
                                + System.getProperty("os.arch").replace("aarch64", "arm64"));
        try (ZipFile jar = new ZipFile(driver.toFile())) {
            ZipEntry library = jar.getEntry(own);
            if (library != null) {
                Files.copy(
                        jar.getInputStream(library), driver.resolveSibling(own), StandardCopyOption.REPLACE_EXISTING);
            }
            return library != null;
        }
    }

    /** SQLite's driver unpacks and checks its library at every start, unless the launcher tells it of this one. */
    private static void unpackSqlite(Path driver) throws IOException {
        String name = LibraryLoaderUtil.getNativeLibName();
        try (InputStream library = LibraryLoaderUtil.class.getResourceAsStream(
                LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
            if (library != null) {
                Path draft = driver.resolveSibling("unpacked.tmp");
                Files.copy(library, draft, StandardCopyOption.REPLACE_EXISTING);
                Files.move(draft, driver.resolveSibling(name), StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    private static void remove(Path jar, Predicate<String> unwanted) throws IOException {
        Path slim = jar.resolveSibling("trimmed.tmp");
        try (ZipFile whole = new ZipFile(jar.toFile());
                ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(slim))) {
            for (ZipEntry entry : Collections.list(whole.entries())) {
                if (!unwanted.test(entry.getName())) {
                    out.putNextEntry(new ZipEntry(entry.getName()));
                    whole.getInputStream(entry).transferTo(out);
                }
            }
        }
        Files.move(slim, jar, StandardCopyOption.ATOMIC_MOVE);
    }
}
