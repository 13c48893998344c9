package io.millrace.streaming.input;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.live.Micros;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** A folder at any depth. Links are not followed, and what starts with a dot is passed over. */
record LocalFolder(Path root) implements EventFiles {
    @Override
    public List<Listed> list() {
        List<Listed> files = new ArrayList<>();
        try {
            Path real = root.toRealPath();
            Files.walkFileTree(real, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    String name = real.relativize(file).toString().replace('\\', '/');
                    if (attributes.isRegularFile() && !name.startsWith(".") && !name.contains("/.")) {
                        files.add(new Listed(
                                name,
                                attributes.size(),
                                Micros.of(attributes.lastModifiedTime().toInstant())));
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                    if (failure instanceof NoSuchFileException) {
                        return FileVisitResult.CONTINUE;
                    }
                    throw failure;
                }
            });
        } catch (IOException e) {
            throw unreadable(root, e);
        }
        return files;
    }

    @Override
    public byte[] read(String name, long offset, int length) {
        try (FileChannel file =
                FileChannel.open(root.resolve(name), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
            return java.nio.channels.Channels.newInputStream(file.position(offset))
                    .readNBytes(length);
        } catch (NoSuchFileException gone) {
            return new byte[0];
        } catch (IOException e) {
            throw unreadable(root.resolve(name), e);
        }
    }

    @Override
    public long longestPause() {
        return Micros.SECOND / 2;
    }

    private static Fault unreadable(Path path, IOException cause) {
        return new Fault(
                Fault.Reason.TRANSIENT,
                "Cannot read " + path + ". Check that it exists, and that the server may read it.",
                cause);
    }
}
