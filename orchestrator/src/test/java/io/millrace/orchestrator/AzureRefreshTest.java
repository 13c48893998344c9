package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.servers.Azurite;
import io.millrace.orchestrator.home.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class AzureRefreshTest extends InWorkspace {
    @Test
    void anyHomeReadsAndExtendsWhatIsInTheContainer() throws Exception {
        try (Azurite azurite = new Azurite()) {
            write(
                    "workspace.yaml",
                    "storage: {azure: {connectionString: '" + azurite.connectionString() + "', container: data}}");
            section(
                    "Flow",
                    "shared Orders = "
                            + csv("File.Contents(\"orders.csv\")", "{\"N\", Int64.Type}, {\"Made\", type date}")
                            + "; shared Copy = Table.Distinct(Orders);");
            write("Flow.yaml", "entities: {Orders: {incremental: {column: Made, store: 3 months, refresh: 1 month}}}");
            write("orders.csv", "N,Made\n1,2024-01-05\n2,2024-03-05\n");
            String first = refresh().run().id();
            assertThat(root.resolve("home/workspaces/shop/manifests")).doesNotExist();

            home = new Home(root.resolve("second"));
            assertThat(rows("SELECT N FROM Orders WHERE Made >= DATE '2024-03-01'"))
                    .containsExactly("2");
            try (Stream<Path> files = Files.walk(root.resolve("second"))) {
                assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
                        .as("downloads")
                        .hasSize(1);
            }
            write("orders.csv", "N,Made\n3,2024-03-05\n");
            assertThat(made(refresh())).containsExactly("Orders 2024Q103", "Copy");
            assertThat(rowsAt(first, "SELECT N FROM Copy ORDER BY N")).containsExactly("1", "2");

            folder = root.resolve("reports");
            section("Report", "shared Linked = Millrace.Entity(\"Flow\", \"Copy\", \"shop\");");
            refresh();
            assertThat(rows("SELECT N FROM Linked ORDER BY N")).containsExactly("1", "3");
        }
    }
}
