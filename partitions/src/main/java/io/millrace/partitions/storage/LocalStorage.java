package io.millrace.partitions.storage;

import io.millrace.mashup.value.Fault;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Storage in a folder. Its file system must support hard links, which make creation exclusive and whole at once. */
public final class LocalStorage implements Storage {
    public static final String TEMPORARY = "tmp";

    private static final boolean SYNCS_FOLDERS =
            !System.getProperty("os.name", "").startsWith("Windows");

    private final Path root;

    public LocalStorage(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public Optional<byte[]> read(String key) {
        try {
            return Optional.of(Files.readAllBytes(file(key)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw fault("read", file(key), e);
        }
    }

    @Override
    public boolean create(String key, byte[] content) {
        return put(key, content, true);
    }

    @Override
    public void replace(String key, byte[] content) {
        put(key, content, false);
    }

    private boolean put(String key, byte[] content, boolean exclusive) {
        Path target = stage(key);
        String draftKey = TEMPORARY + "/" + StorageKeys.random();
        Path draft = stage(draftKey);
        try {
            Files.write(draft, content, StandardOpenOption.CREATE_NEW);
            sync(draft);
            if (exclusive) {
                Files.createLink(target, draft);
            } else {
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            }
            syncFolderOf(target);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (IOException e) {
            throw fault("write", target, e);
        } finally {
            delete(draftKey);
        }
    }

    @Override
    public Path stage(String key) {
        Path file = file(key);
        try {
            createFolderOf(file);
        } catch (IOException e) {
            throw fault("create the folder of", file, e);
        }
        return file;
    }

    private static synchronized void createFolderOf(Path file) throws IOException {
        Path folder = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            createFolderOf(folder);
            Files.createDirectories(folder);
            syncFolderOf(folder);
        }
    }

    @Override
    public void commit(String key) {
        try {
            sync(file(key));
            syncFolderOf(file(key));
        } catch (IOException e) {
            throw fault("write", file(key), e);
        }
    }

    @Override
    public Path file(String key) {
        Path file = root.resolve(key).normalize();
        if (!file.startsWith(root)) {
            throw new Fault(Fault.Reason.STORAGE, "The storage key '" + key + "' leads outside " + root + ".");
        }
        return file;
    }

    @Override
    public Path localFolder() {
        return root;
    }

    @Override
    public List<Entry> list(String folder) {
        List<Entry> entries = new ArrayList<>();
        try {
            Files.walkFileTree(file(folder), new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    String key = root.relativize(file).toString().replace('\\', '/');
                    entries.add(new Entry(key, attributes.lastModifiedTime().toInstant(), attributes.size()));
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
            throw fault("list", file(folder), e);
        }
        entries.sort(Comparator.comparing(Entry::key));
        return entries;
    }

    @Override
    public void delete(String key) {
        try {
            Files.deleteIfExists(file(key));
        } catch (IOException e) {
            throw fault("delete", file(key), e);
        }
    }

    private static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    /** Syncs the folder of a file, so that its directory entry survives a power cut. */
    public static void syncFolderOf(Path file) throws IOException {
        if (SYNCS_FOLDERS) {
            try (FileChannel channel = FileChannel.open(Objects.requireNonNull(file.getParent()))) {
                channel.force(true);
            }
        }
    }

    /** Says what could not be done to a local file, and what to do about it. */
    public static Fault fault(String verb, Path file, IOException cause) {
        String why = cause instanceof AccessDeniedException
                ? "permission denied"
                : cause instanceof FileAlreadyExistsException
                        ? cause.getMessage() + " is a file, not a folder"
                        : String.valueOf(cause.getMessage());
        return new Fault(
                Fault.Reason.STORAGE,
                "Could not " + verb + " " + file + ": " + why
                        + ". Check that the disk has free space and that the home is a folder you can write to.",
                cause);
    }
}
