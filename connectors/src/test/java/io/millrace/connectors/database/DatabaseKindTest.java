package io.millrace.connectors.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.connectors.servers.MockWeb;
import io.millrace.mashup.Queries;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.value.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatabaseKindTest {
    @Test
    void sqlServerAddressesTakeAnInstanceOrAPortAfterAComma() {
        assertThat(DatabaseKind.SQL_SERVER.url("tcp:db.example,1444", "x"))
                .isEqualTo("jdbc:sqlserver://db.example:1444");
        assertThat(DatabaseKind.SQL_SERVER.url(".\\SQLEXPRESS", "x"))
                .isEqualTo("jdbc:sqlserver://localhost\\SQLEXPRESS");
    }

    @ParameterizedTest
    @EnumSource(DatabaseKind.class)
    void neitherAnAddressNorANameReachesTheDriversOptions(DatabaseKind kind) {
        for (String address : List.of("db;encrypt=false", "db/x?ssl=false", "")) {
            assertThatThrownBy(() -> kind.url(address, "x")).hasMessageContaining("not the address of a server");
        }
        assertThat(kind.url("db", "x?ssl=false;a=b")).doesNotContain("=");
    }

    @Test
    void quotesInNamesAreDoubled() {
        assertThat(Stream.of(DatabaseKind.values()).map(kind -> kind.quote("a\"`]")))
                .containsExactly("\"a\"\"`]\"", "`a\"``]`", "[a\"`]]]");
    }

    @Test
    void aMissingCredentialSaysWhatToAddBeforeAnythingIsTried() throws IOException {
        try (MockWeb server = new MockWeb()) {
            String address = server.url("").replace("http://", "");
            Sources sources = new WorkspaceSources(Path.of("."), Map.of(), Map.of());
            for (String query : List.of(
                    "try Sql.Databases(\"%s\"){[Name = \"x\"]}[Data]{0}", "try Sql.Database(\"%s\", \"x\"){0}")) {
                assertThatThrownBy(() -> Queries.json(sources, query.formatted(address)))
                        .isInstanceOf(Fault.class)
                        .hasMessageContaining("\"" + address + "\": {user: NAME");
            }
        }
    }

    @Test
    void aSignInWithinAnAddressIsNotRepeated() {
        for (String address : List.of("ana:secret@db", "db;password=secret")) {
            assertThatThrownBy(() -> DatabaseKind.SQL_SERVER.url(address, "x"))
                    .hasMessageContaining("credentials")
                    .hasMessageNotContaining("secret");
        }
    }
}
