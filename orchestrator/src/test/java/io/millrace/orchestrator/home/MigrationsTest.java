package io.millrace.orchestrator.home;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.servers.DatabaseServer;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

@Tag("servers")
class MigrationsTest {
    private final ExecutorService servers = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        servers.shutdownNow();
    }

    @Test
    void serversThatStartTogetherMakeOneSchema() throws Exception {
        try (DatabaseServer server = DatabaseServer.postgres()) {
            PGSimpleDataSource database = new PGSimpleDataSource();
            database.setUrl("jdbc:postgresql://" + server.address() + "/" + DatabaseServer.DATABASE);
            database.setUser(DatabaseServer.USER);
            database.setPassword(DatabaseServer.PASSWORD);
            Callable<Boolean> start = () -> {
                Migrations.HISTORY.apply(database, true);
                Migrations.SERVER.apply(database, true);
                return true;
            };
            for (int round = 0; round < 5; round++) {
                server.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
                for (Future<Boolean> started : servers.invokeAll(Collections.nCopies(6, start))) {
                    started.get();
                }
                for (Migrations each : Migrations.values()) {
                    assertThat(each.pending(database, true)).isZero();
                }
            }
        }
    }
}
