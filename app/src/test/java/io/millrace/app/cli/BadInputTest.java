package io.millrace.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.servers.MockWeb;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each mistake gets one message that says where and what to do, and leaves the last good data as it was. */
class BadInputTest extends AtCommandLine {
    private static final String ALL = "SELECT COUNT(*), SUM(Revenue), (SELECT COUNT(*) FROM Customers) FROM Sales";
    private String good;

    @BeforeEach
    void refreshOnce() throws IOException {
        run("refresh");
        good = row(ALL);
        // A sound change, which must not be published along with a bad one.
        write("data/customers.csv", Files.readString(folder.resolve("data/customers.csv")) + "99,New,Norway\n");
    }

    private void assertRunFails(String entity, String... message) {
        Result result = attempt("refresh");
        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(result.err()).contains(message).containsOnlyOnce(message[0]).contains("Nothing was published");
        assertThat(fields(json("history", "--run", "last"), "Entity name", "Refresh status", "Error"))
                .anySatisfy(
                        row -> assertThat(row).startsWith(entity + " Failed").contains(message));
        assertThat(row(ALL)).isEqualTo(good);
    }

    private void assertNoRunBegins(String... message) {
        for (String command : List.of("check", "refresh")) {
            Result result = attempt(command);
            assertThat(result.status()).as(result.err()).isEqualTo(2);
            assertThat(result.err()).contains(message).containsOnlyOnce(message[0]);
        }
        assertThat(json("history")).hasSize(1);
        assertThat(row(ALL)).isEqualTo(good);
    }

    @Test
    void aMissingFile() throws IOException {
        Files.move(folder.resolve("data/orders.csv"), folder.resolve("data/order.csv"));
        assertRunFails("Orders", "'data/orders.csv' wasn't found", "Staging.pq:", "Put it at", "'order.csv'");
    }

    @Test
    void aRenamedColumn() throws IOException {
        edit("data/orders.csv", "Quantity", "Quantities");
        assertRunFails("Orders", "'Quantity' of the table wasn't found", "Changed type", "'Quantities'");
    }

    @Test
    void aValueThatDoesNotConvert() throws IOException {
        write("data/products.csv", "ProductId,Product,Category,UnitPrice\n1,Tea,Drinks,2\n2,Jam,Food,n/a\n");
        assertRunFails("Products", "onCellError", "n/a", "UnitPrice", "row 2", "Changed type");
        write(
                "Staging.yaml",
                Files.readString(folder.resolve("Staging.yaml")) + "entities: {Products: {onCellError: null}}");
        run("refresh");
        assertThat(row("SELECT COUNT(*), COUNT(UnitPrice) FROM Products")).isEqualTo("2,1");
    }

    @Test
    void aSyntaxError() throws IOException {
        edit("Model.pq", "<> \"cancelled\"),", "<> \"cancelled\")");
        assertNoRunBegins("Model.pq:", "Merged customers", "^");
    }

    @Test
    void aMisspeltSetting() throws IOException {
        write("Model.yaml", "# The model\ncomputeEngin: on\n");
        assertNoRunBegins("Model.yaml:2:1", "Did you mean 'computeEngine'");
    }

    @Test
    void aBrokenLink() throws IOException {
        edit("Model.pq", "\"Staging\", \"Products\"", "\"Staging\", \"Product\"");
        assertNoRunBegins("Broken link", "Model.pq:", "Did you mean 'Products'");
    }

    @Test
    void aLinkToAnIdThatNoDataflowHas() throws IOException {
        write("Staging.yaml", "");
        assertNoRunBegins("Broken link", "write 'id: 5a1e5000-0000-4000-8000-000000000002'");
    }

    @Test
    void aCycle() throws IOException {
        edit("Model.pq", "Table.SelectRows(Orders,", "Table.SelectRows(SalesByMonth,");
        assertNoRunBegins("Model/Sales -> Model/SalesByMonth -> Model/Sales", "Remove one of the references");
    }

    @Test
    void endlessRecursion() throws IOException {
        write(
                "Loop.pq",
                "section Section1;\nDeeper = (n) => 1 + @Deeper(n + 1);\nshared Depth = #table({\"N\"}, {{Deeper(0)}});");
        assertRunFails("Depth", "recursion limit", "Loop.pq:2");
    }

    @Test
    void aQueryThatWrites() {
        Result result = attempt("query", "DELETE FROM Sales");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("cannot change anything");
        assertThat(row(ALL)).isEqualTo(good);
    }

    /** The system refuses to let any file of the process grow past a few megabytes. */
    @Test
    void aDiskThatTakesNoMore() throws Exception {
        write(
                "Big.pq",
                "section Section1; shared Ids = #table(type table [Id = text], List.Transform({1..200000}, each {Text.NewGuid()}));");
        Process process = spawn(List.of("sh", "-c", "ulimit -f 4096; exec \"$@\"", "sh"), "--engine", "h2");
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(said).isEqualTo(1);
        assertThat(said)
                .contains("Big/Ids failed", ".parquet", "disk space", "Nothing was published")
                .doesNotContain("\tat ");
        assertThat(fields(json("history", "--run", "last"), "Entity name", "Refresh status"))
                .contains("Ids Failed");
        assertThat(row(ALL)).isEqualTo(good);
        assertThat(home.resolve("workspaces/sales/data").toFile().list()).noneMatch(file -> file.contains("Ids"));
    }

    @Test
    void aBusyHomeIsReadableASecondRefreshWaitsAndASignalCancels() throws Exception {
        write(
                "Slow.pq",
                "section Section1; shared Wait = Function.InvokeAfter(() => #table({\"N\"}, {{1}}), #duration(0, 1, 0, 0));");
        Process first = spawn(List.of());
        awaitLine(first, "Completed Model/SalesByMonth");
        assertThat(row(ALL)).isEqualTo(good);
        assertThat(fields(json("history"), "Status")).containsExactly("InProgress", "Completed");

        Files.delete(folder.resolve("Slow.pq"));
        Process second = spawn(List.of());
        awaitLine(second, "Another refresh is using the home");
        first.toHandle().destroy();
        awaitLine(first, "Nothing was published");
        assertThat(second.waitFor()).isZero();
        assertThat(fields(json("history"), "Status")).containsExactly("Completed", "Cancelled", "Completed");
        assertThat(row(ALL)).endsWith(",13");
    }

    @Test
    void aRefreshDoesNotMultiplyTheAttemptsAtAWebRequest() throws IOException {
        try (MockWeb web = new MockWeb().on("/down", MockWeb.answer(503, "", "Retry-After", "0"))) {
            folder = Files.createDirectory(root.resolve("down"));
            write("Web.pq", "section Section1; shared T = Csv.Document(Web.Contents(\"" + web.url("/down") + "\"));");
            assertThat(attempt("refresh").status()).isEqualTo(1);
            assertThat(web.requests()).hasSize(4);
        }
    }
}
