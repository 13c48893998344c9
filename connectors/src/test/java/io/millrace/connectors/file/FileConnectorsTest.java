package io.millrace.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.SourceFixture;
import io.millrace.connectors.access.Observations;
import io.millrace.mashup.value.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileConnectorsTest extends SourceFixture {
    private static final String SITE = "https://team.example/sites/Sales";

    @BeforeEach
    void files() throws IOException {
        write("data/b.csv", "b");
        write("data/A.txt", "a");
        write("data/50%20 off/c#1.csv", "c");
    }

    private boolean holds() {
        return observed.stream().allMatch(Observations::stillHolds);
    }

    @Test
    void filesAreListedAtAnyDepthInWindowsOrderAndInTheAuthorsSpelling() {
        map.put("C:\\Users\\ana\\Data", "data");
        assertThat(
                        json(
                                "Table.TransformRows(Folder.Files('c:\\users\\ana\\data'), each Text.Replace([Folder Path], '\\', '|') & [Name] & Text.FromBinary([Content]))"))
                .isEqualTo(
                        "['c:|users|ana|data|A.txta','c:|users|ana|data|b.csvb','c:|users|ana|data|50%20 off|c#1.csvc']");
        assertThat(json("Text.FromBinary(File.Contents('C:\\Users\\ana\\Data\\B.CSV'))"))
                .isEqualTo("'b'");
    }

    @Test
    void contentsNestAndOfficeLockFilesAreHidden() throws IOException {
        write("data/~$b.xlsx", "");
        assertThat(json("Folder.Contents('data'){[Name = '50%20 off']}[Content]{0}[[Name], [Extension]]"))
                .isEqualTo("{'Name':'c#1.csv','Extension':'.csv'}");
        assertThat(json("Table.SelectRows(Folder.Files('data'), each [Attributes][Hidden])[Name]"))
                .isEqualTo("['~$b.xlsx']");
    }

    @Test
    void theLongestMapEntryWinsAndEndsWithASegment() {
        map.putAll(Map.of("D:\\", "nowhere", "D:\\In", "data"));
        assertThat(json("Text.FromBinary(File.Contents('D:\\In\\b.csv'))")).isEqualTo("'b'");
        assertThat(error("File.Contents('D:\\Inbox\\b.csv')")).contains("nowhere/Inbox/b.csv");
    }

    @Test
    void whatIsMissingIsAnMErrorThatSaysWhatToDo() {
        assertThat(error("File.Contents('data/b.cvs')")).contains("b.csv");
        assertThat(error("Folder.Files('E:\\Reports')")).contains("--map 'E:\\Reports\\=FOLDER'");
    }

    @Test
    void linksThatLeadBackAreLeftOut() throws IOException {
        write("other/d.csv", "d");
        Files.createSymbolicLink(folder.resolve("data/there"), folder.resolve("other"));
        Files.createSymbolicLink(folder.resolve("other/back"), folder.resolve("data"));
        assertThat(json("Folder.Files('data')[Name]")).isEqualTo("['A.txt','b.csv','c#1.csv','d.csv']");
    }

    @Test
    void aChangeThatKeepsSizeAndTimeIsNoticed() throws IOException {
        json("File.Contents('data/b.csv')");
        write("data/A.txt", "unrelated");
        assertThat(holds()).isTrue();
        FileTime modified = Files.getLastModifiedTime(folder.resolve("data/b.csv"));
        Files.setLastModifiedTime(write("data/b.csv", "x"), modified);
        assertThat(holds()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Folder.Files('data')[Name]",
                "try Binary.Length(File.Contents('data/50%20 off/new.csv')) > 0 otherwise false"
            })
    void aFileThatAppearsIsNoticed(String query) throws IOException {
        json(query);
        assertThat(holds()).isTrue();
        write("data/50%20 off/new.csv", "n");
        assertThat(holds()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSiteIsReadFromACopyOfItOrOfItsLibrary(boolean wholeSite) throws IOException {
        write("site/Shared Documents/100% #1/q.csv", "q");
        map.put(wholeSite ? SITE : SITE + "/Shared%20Documents", wholeSite ? "site" : "site/Shared Documents");
        assertThat(json("Text.FromBinary(SharePoint.Files('" + SITE
                        + "', [ApiVersion = 15]){[Name = 'q.csv', #'Folder Path' = '" + SITE
                        + "/Shared Documents/100% #1/']}[Content])"))
                .isEqualTo("'q'");
        assertThat(json("SharePoint.Contents('" + SITE + "/'){[Name = 'Shared Documents']}[Content][Name]"))
                .isEqualTo("['100% #1']");
        assertThat(json("SharePoint.Files('" + SITE + "/Shared%20Documents')[Name]"))
                .isEqualTo("['q.csv']");
    }

    @Test
    void aSiteThatIsNotMappedSaysHowToMapIt() {
        assertFault(Fault.Reason.DEFINITION, "SharePoint.Files('~/sites/Sales'){0}")
                .hasMessageContaining("under map");
        assertThat(web.requests()).isEmpty();
    }
}
