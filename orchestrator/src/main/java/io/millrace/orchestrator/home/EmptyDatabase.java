package io.millrace.orchestrator.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A metadata database with no rows, which the launcher makes once. A new home copies it, as making the tables is a fifth of a small refresh. */
public final class EmptyDatabase {
    private EmptyDatabase() {}

    /** Makes it in the folder that the one argument names. */
    public static void main(String[] arguments) throws SQLException, IOException {
        new SqliteFile(Files.createDirectories(Path.of(arguments[0])))
                .create(draft -> Migrations.HISTORY.apply(draft, false));
    }

    /** Null if the launcher has made none. */
    static @Nullable Path file() {
        String given = System.getProperty("millrace.emptyDatabase");
        return given != null && Files.isReadable(Path.of(given)) ? Path.of(given) : null;
    }
}
