package io.millrace.connectors.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.servers.DatabaseServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class IdleConnectionsTest {
    private static DatabaseServer server;

    private final List<Runnable> expiries = new ArrayList<>();
    private final IdleConnections idle = new IdleConnections(expiries::add);

    @BeforeAll
    static void start() throws Exception {
        server = DatabaseServer.postgres();
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }

    private Connection kept() throws SQLException {
        Connection connection = server.connect();
        connection.setAutoCommit(false);
        idle.keep("shop", connection);
        return connection;
    }

    @Test
    void onlyAConnectionThatIsStillIdleExpires() throws SQLException {
        Connection connection = kept();
        assertThat(idle.take("shop")).contains(connection);
        idle.keep("shop", connection);

        expiries.get(0).run();
        assertThat(connection.isClosed()).isFalse();
        expiries.get(1).run();
        assertThat(connection.isClosed()).isTrue();
    }

    @Test
    void oneToAnotherDatabaseMakesRoom() throws SQLException {
        Connection connection = kept();

        assertThat(idle.take("books")).isEmpty();
        assertThat(connection.isClosed()).isTrue();
    }

    @Test
    void noneOutlivesTheRun() throws SQLException {
        Connection early = kept();
        idle.close();

        assertThat(List.of(early.isClosed(), kept().isClosed())).containsOnly(true);
    }
}
