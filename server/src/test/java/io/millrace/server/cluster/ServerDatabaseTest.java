package io.millrace.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.home.Session;
import io.millrace.orchestrator.support.Background;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerDatabaseTest {
    @Test
    void aSlowEditKeepsNobodyFromWriting(@TempDir Path home) {
        try (Session server = Session.ofServer(new Home(home), "node", message -> {})) {
            ServerDatabase database = new ServerDatabase(server.sql(), false);
            int written = database.holding(
                    ServerDatabase.Lock.FILES,
                    () -> Background.await(Background.start(
                            "other",
                            () -> database.transact(
                                    ServerDatabase.Lock.ACCOUNTS,
                                    () -> database.update("INSERT INTO server_user VALUES ('ann', NULL, TRUE)")))));
            assertThat(written).isOne();
        }
    }
}
