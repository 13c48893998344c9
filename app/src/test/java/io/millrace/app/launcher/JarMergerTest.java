package io.millrace.app.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarMergerTest {
    @TempDir
    Path lib;

    @TempDir
    Path merged;

    private void jar(String name, Map<String, String> entries) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(lib.resolve(name)))) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue().getBytes(UTF_8));
            }
        }
    }

    @Test
    void oneJarGivesWhatTheClassPathDid() throws IOException {
        jar(
                "a.jar",
                Map.of(
                        "META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMulti-Release: true\n\n",
                        "META-INF/services/S", "a.Provider",
                        "META-INF/versions/11/a.txt", "newer",
                        "META-INF/MAKER.SF", "a signature",
                        "a.txt", "older",
                        "both.txt", "first"));
        jar(
                "b.jar",
                Map.of(
                        "META-INF/services/S", "b.Provider\n",
                        "META-INF/versions/11/b.txt", "not declared",
                        "b.txt", "plain",
                        "both.txt", "second",
                        "libduckdb_java.so_another_system", ""));

        JarMerger.merge(lib, merged);

        Map<String, String> found = new TreeMap<>();
        try (JarFile jar = new JarFile(
                merged.resolve("millrace.jar").toFile(), true, JarFile.OPEN_READ, JarFile.runtimeVersion())) {
            for (JarEntry entry : jar.versionedStream().toList()) {
                found.put(entry.getName(), new String(jar.getInputStream(entry).readAllBytes(), UTF_8).strip());
            }
        }
        found.remove(JarFile.MANIFEST_NAME);
        assertThat(found)
                .isEqualTo(Map.of(
                        "META-INF/services/S",
                        "a.Provider\nb.Provider",
                        "a.txt",
                        "newer",
                        "b.txt",
                        "plain",
                        "both.txt",
                        "first"));
    }
}
