package io.millrace.connectors.scaffold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.mashup.Queries;
import io.millrace.mashup.culture.Culture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScaffoldTest {
    private static final String CLEAN = "Code,Mill,Built,Flow\n007,Ås,2024-01-31,1234.5\n120,Low,2024-02-01,-2\n";
    private static final String ROWS =
            "{{\"007\", \"Ås\", #date(2024, 1, 31), 1234.5}, {\"120\", \"Low\", #date(2024, 2, 1), -2}}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "\uFEFF" + CLEAN + "\n,,,\n",
                "Mills\n\nExported:,2024-03-01\n" + CLEAN,
                CLEAN + "Total,,,1232.5\n",
                CLEAN + "Gesamtergebnis,,,1232.5\n",
                "Code,Mill,Built,Flow\n007,Ås,2024-01-31,1234.5\n120,Low,2024-02-01,−2\n",
                "sep=;\r\nCode;Mill;Built;Flow;\r\n007;Ås;31.01.2024;1.234,5;\r\n\r\n120;Low;01.02.2024;-2;\r\n",
                "Code \tMill\tBuilt\tFlow\n007\tÅs \t1/31/2024\t$1,234.50\n120\tLow\t2/1/2024\t($2.00)",
                "Code|Mill|Built|Flow\n007|Ås|31/01/2024|1 234,5\n120|Low|01/02/2024|2-",
                "Code, Mill, Built, Flow\n007, Ås, 31 Jan 2024, \"1,234.5\"\n120, Low, 1 Feb 2024, -2",
                "{\"count\": 2, \"value\": [{\"Code\": \"007\", \"Mill\": \"Ås\", \"Built\": \"2024-01-31\", \"Flow\": 1234.5},\n{\"Code\": \"120\", \"Mill\": \"Low\", \"Built\": \"2024-02-01\", \"Flow\": -2}]}"
            })
    void everySpellingGivesTheCleanTable(String text) throws IOException {
        assertClean(scaffold(text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"windows-1252", "UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32LE", "X-UTF-32LE-BOM", "X-UTF-32BE-BOM"
            })
    void everyEncodingGivesTheCleanTable(String encoding) throws IOException {
        assertClean(scaffold(CLEAN.getBytes(encoding), null, null));
    }

    @Test
    void aCompressedFileIsReadThrough() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(CLEAN.getBytes(StandardCharsets.UTF_8));
        }
        assertClean(scaffold(bytes.toByteArray(), null, null));
    }

    @Test
    void aWorkbookWithATitleAndANotesSheetGivesTheCleanTable() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Workbook book = new Workbook(bytes, "test", "1.0")) {
            book.newWorksheet("Notes").value(0, 0, "Measured in spring");
            Worksheet sheet = book.newWorksheet("Mills");
            sheet.value(0, 0, "Our mills");
            List<String> lines = CLEAN.lines().toList();
            for (int i = 0; i < 12; i++) {
                sheet.value(2 + i / 4, 1 + i % 4, lines.get(i / 4).split(",", 0)[i % 4]);
            }
            sheet.value(3, 4, 1234.5);
        }
        Scaffold scaffold = scaffold(bytes.toByteArray(), null, null);
        assertClean(scaffold);
        assertThat(scaffold.notes()).anyMatch(note -> note.contains("'Notes' is left out"));
    }

    @Test
    void whatIsAmbiguousNeedsACulture() throws IOException {
        String dates = "Mill;Built\nLow;01/02/2024\n";
        assertThatThrownBy(() -> scaffold(dates))
                .hasMessageContainingAll("'Built'", "\"01/02/2024\" in row 2", "--culture");
        assertThatThrownBy(() -> scaffold("Mill;Flow\nLow;1.234\n"))
                .hasMessageContainingAll("decimal comma", "--culture");
        assertThat(rows(scaffold(dates.getBytes(StandardCharsets.UTF_8), Culture.of("nb-NO"), null)))
                .isEqualTo("{{\"Low\", #date(2024, 2, 1)}}");
        assertThat(rows(scaffold("Flow;Fall\n1.234;2,5\n"))).isEqualTo("{{1234, 2.5}}");
    }

    @Test
    void anotherScriptNeedsItsCodePage() throws IOException {
        byte[] cyrillic = "Mill,Flow\nМельница,1\n".getBytes("windows-1251");
        assertThatThrownBy(() -> scaffold(cyrillic, null, null)).hasMessageContaining("--encoding");
        assertThat(rows(scaffold(cyrillic, null, 1251))).isEqualTo("{{\"Мельница\", 1}}");
    }

    @Test
    void anEncodingThatLeavesNoDoubtIsReadWithANote() throws IOException {
        Scaffold scaffold = scaffold("名前,金額\n東京の店,1\n大阪のお店,2\n".getBytes("ms932"), null, null);
        assertThat(rows(scaffold)).isEqualTo("{{\"東京の店\", 1}, {\"大阪のお店\", 2}}");
        assertThat(scaffold.notes()).singleElement().asString().contains("932");
    }

    @ParameterizedTest
    @CsvSource({"windows-1253, Παπαδόπουλος Γεωργίου", "windows-1250, Łukasz Małgorzata Wiśniewski Dąbrowski"})
    void englishColumnsDoNotMakeAnotherScriptWestern(String encoding, String names) throws IOException {
        byte[] text = ("Customer,Note\n" + (names + ",delivered to the front door of the mill\n").repeat(50))
                .getBytes(encoding);
        assertThatThrownBy(() -> scaffold(text, null, null))
                .hasMessageContaining("--encoding " + encoding.substring(8));
    }

    @Test
    void oneAccentOnTheLastLineDecidesTheEncoding() throws IOException {
        String text = "Mill,Flow\n" + "The lower mill,1\n".repeat(9000) + "Café,2\n";
        for (String encoding : List.of("UTF-8", "windows-1252")) {
            assertThat(evaluate(scaffold(text.getBytes(encoding), null, null), "Table.Last"))
                    .isEqualTo("[Mill = \"Café\", Flow = 2]");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Ort;Umsatz, netto\nNord;10,50\nSüd;20,25\n",
                "Bericht, 2024\n\nOrt;Umsatz, netto\nNord;10,50\nSüd;20,25\nSumme;30,75\n",
                "Nord;10,50\nSüd;20,25\n",
                "Nord|10,50\nSüd|20,25\n",
                ";Umsatz\nNord;10,50\nSüd;20,25\n"
            })
    void aDecimalCommaSeparatesNothing(String text) throws IOException {
        assertThat(rows(scaffold(text))).isEqualTo("{{\"Nord\", 10.5}, {\"Süd\", 20.25}}");
    }

    @Test
    void moreDecimalCommasThanSemicolonsSeparateNothing() throws IOException {
        assertThat(rows(scaffold("13.01.2024;10,50;3,20\n14.01.2024;20,25;4,10\n")))
                .isEqualTo("{{#date(2024, 1, 13), 10.5, 3.2}, {#date(2024, 1, 14), 20.25, 4.1}}");
    }

    @Test
    void twoSeparatorsThatFitAreAskedAbout() throws IOException {
        String text = "Name, first;Mill\nBerg, Ada;Low\n";
        assertThatThrownBy(() -> scaffold(text)).hasMessageContainingAll("\",\" and \";\"", "--delimiter");
        Scaffold told = Scaffold.of(new Scaffold.Request(folder.resolve("Mills.dat"), folder, null, null, ";"));
        assertThat(rows(told)).isEqualTo("{{\"Berg, Ada\", \"Low\"}}");
    }

    @Test
    void pairsThatCouldBeOneNumberAreAskedAbout() throws IOException {
        byte[] text = "10,50\n20,25\n".getBytes(StandardCharsets.UTF_8);
        assertThatThrownBy(() -> scaffold(text, null, null)).hasMessageContainingAll("20,25", "--culture");
        assertThat(rows(scaffold(text, Culture.of("de-DE"), null))).isEqualTo("{{10.5}, {20.25}}");
        assertThat(rows(scaffold(text, Culture.of("en-US"), null))).isEqualTo("{{10, 50}, {20, 25}}");
        assertThat(rows(scaffold("x,y\n10,50\n"))).isEqualTo("{{10, 50}}");
    }

    @Test
    void blankHeadingsGetNames() throws IOException {
        assertThat(evaluate(scaffold(",Column1,Flow,Fall,Gate,,Mill\na,b,1,2,3,c,d\n"), "Table.ColumnNames"))
                .isEqualTo("{\"Column1_\", \"Column1\", \"Flow\", \"Fall\", \"Gate\", \"Column6\", \"Mill\"}");
    }

    @Test
    void aSumUnderAnUnknownLabelIsKeptAndPointedOut() throws IOException {
        String text = "Mill;Flow\nLow;1,5\nTop;2\nOld;4\nAll mills;";
        assertThat(scaffold(text + "7,5").notes()).singleElement().asString().contains("the sum of the rows above");
        assertThat(evaluate(scaffold(text + "7,5"), "Table.RowCount")).isEqualTo("4");
        assertThat(scaffold(text + "7,6").notes()).isEmpty();
    }

    @Test
    void halfPrecisionNumbersInParquetAreNumbers() throws IOException {
        byte[] parquet = Files.readAllBytes(Path.of("src/test/resources/parquet/half-floats.parquet"));
        assertThat(rows(scaffold(parquet, null, null))).isEqualTo("{{1.5}, {-0.25}, {300}}");
    }

    @Test
    void listsWithinJsonRowsAreKept() throws IOException {
        assertThat(rows(scaffold("[{\"id\": 1, \"tags\": [\"a\", \"b\"]}, {\"id\": 2, \"tags\": []}]")))
                .isEqualTo("{{1, {\"a\", \"b\"}}, {2, {}}}");
    }

    @Test
    void anOddValueFarDownKeepsItsColumnAsTextAndIsNamed() throws IOException {
        Scaffold scaffold = scaffold("Mill,Flow\n" + "Low,1\n".repeat(3000) + "Top,n/a\n");
        assertThat(scaffold.document()).contains("{\"Flow\", type text}");
        assertThat(scaffold.notes()).singleElement().asString().contains("\"n/a\" in row 3002");
    }

    @Test
    void aSingleColumnWithDecimalCommasIsNotSplit() throws IOException {
        assertThat(rows(scaffold("Flow\n1,5\n2,25\n"))).isEqualTo("{{1.5}, {2.25}}");
    }

    @Test
    void aFileWithoutAHeaderKeepsItsFirstRow() throws IOException {
        assertThat(rows(scaffold("Low,1\nTop,2\n"))).isEqualTo("{{\"Low\", 1}, {\"Top\", 2}}");
    }

    @Test
    void jsonLinesAreFlattened() throws IOException {
        assertThat(rows(scaffold("{\"id\": \"1\", \"at\": {\"x\": 2}}\n{\"id\": \"2\", \"ok\": true}\n")))
                .isEqualTo("{{\"1\", 2, null}, {\"2\", null, true}}");
    }

    @Test
    void whatWouldLoseDataIsRefused() {
        assertThatThrownBy(() -> scaffold(CLEAN + "1,Top, upper,2024-01-01,3\n"))
                .hasMessageContaining("Row 4 has 5 fields");
        assertThatThrownBy(() -> scaffold(" \n")).hasMessageContaining("empty");
        assertThatThrownBy(() -> scaffold("<html><body>Sign in</body></html>")).hasMessageContaining("HTML");
    }

    private void assertClean(Scaffold scaffold) {
        assertThat(evaluate(scaffold, "Table.ColumnNames")).isEqualTo("{\"Code\", \"Mill\", \"Built\", \"Flow\"}");
        assertThat(rows(scaffold)).as(scaffold.document()).isEqualTo(ROWS);
    }

    private Scaffold scaffold(String text) throws IOException {
        return scaffold(text.getBytes(StandardCharsets.UTF_8), null, null);
    }

    private Scaffold scaffold(byte[] bytes, Culture culture, Integer codePage) throws IOException {
        return Scaffold.of(
                new Scaffold.Request(Files.write(folder.resolve("Mills.dat"), bytes), folder, culture, codePage, null));
    }

    private String rows(Scaffold scaffold) {
        return evaluate(scaffold, "Table.ToRows");
    }

    private String evaluate(Scaffold scaffold, String function) {
        String query = scaffold.document().replaceFirst("(?s).*?shared Mills = (.*);\n", "$1");
        try (WorkspaceSources sources = new WorkspaceSources(folder, Map.of(), Map.of())) {
            return Queries.evaluate(sources, function + "(" + query + ")");
        }
    }
}
