package io.millrace.mashup.excel;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a workbook lists: its sheets, then its tables, then the names that stand for one range. */
final class Workbook {
    /**
     * @param area the cells of a table's body or of a name; null for a whole sheet
     * @param headers a table's column names; empty for the other kinds
     */
    record Item(
            String name,
            String item,
            String kind,
            boolean hidden,
            String part,
            @Nullable CellArea area,
            List<String> headers) {}

    private record Sheet(String name, String linkId, boolean hidden) {}

    private record DefinedName(String name, int scope, boolean hidden, String formula) {}

    private final Archive archive;
    private final List<Archive.Link> links;
    private final List<Sheet> sheets = new ArrayList<>();
    private final List<DefinedName> names = new ArrayList<>();
    private boolean countsFrom1904;
    private @Nullable CellReader cells;

    Workbook(byte[] bytes) {
        archive = new Archive(bytes);
        String main = archive.links("").stream()
                .filter(link -> link.type().equals("officeDocument"))
                .map(Archive.Link::target)
                .findFirst()
                .orElseThrow(() -> Archive.unreadable("it is a zip file, but not an .xlsx file. Save it as .xlsx"));
        if (main.endsWith(".bin")) {
            throw Archive.unreadable("it is a binary .xlsb file. Save it as .xlsx");
        }
        links = archive.links(main);
        try (XmlPart xml = archive.open(main)) {
            while (xml.nextElement()) {
                switch (xml.name()) {
                    case "workbookPr" -> countsFrom1904 |= xml.flag("date1904");
                    case "sheet" ->
                        sheets.add(new Sheet(
                                XmlPart.unescape(xml.attribute("name")),
                                xml.attribute("id"),
                                xml.attribute("state").endsWith("idden")));
                    case "definedName" ->
                        names.add(new DefinedName(
                                xml.attribute("name"), xml.number("localSheetId", -1), xml.flag("hidden"), xml.text()));
                    default -> {}
                }
            }
        }
        if (sheets.isEmpty()) {
            throw Archive.unreadable("it has no sheets, so it may be another kind of Office document");
        }
    }

    synchronized SheetScan scan(String part) {
        if (cells == null) {
            cells = new CellReader(archive, links, countsFrom1904);
        }
        return new SheetScan(archive.open(part), cells);
    }

    List<Item> items() {
        List<Item> items = new ArrayList<>();
        Map<String, String> parts = new LinkedHashMap<>();
        for (Sheet sheet : sheets) {
            for (Archive.Link link : links) {
                if (link.id().equals(sheet.linkId()) && link.type().equals("worksheet")) {
                    parts.put(sheet.name(), link.target());
                    items.add(new Item(
                            sheet.name(), sheet.name(), "Sheet", sheet.hidden(), link.target(), null, List.of()));
                }
            }
        }
        for (String part : parts.values()) {
            archive.links(part).stream()
                    .filter(link -> link.type().equals("table"))
                    .forEach(link -> items.add(table(link.target(), part)));
        }
        for (DefinedName name : names) {
            int mark = name.formula().lastIndexOf('!');
            String sheet = name.formula().substring(0, Math.max(mark, 0));
            String part = parts.get(
                    sheet.matches("'.*'") ? sheet.substring(1, mark - 1).replace("''", "'") : sheet);
            CellArea area = CellArea.parse(name.formula().substring(mark + 1));
            if (part != null && area.width() > 0) {
                String scope =
                        name.scope() >= 0 && name.scope() < sheets.size() ? scopeOf(sheets.get(name.scope())) : "";
                items.add(new Item(
                        name.name(), scope + name.name(), "DefinedName", name.hidden(), part, area, List.of()));
            }
        }
        return items;
    }

    private static String scopeOf(Sheet sheet) {
        return (sheet.name().matches("[\\p{L}_][\\p{L}\\d_.]*")
                        ? sheet.name()
                        : "'" + sheet.name().replace("'", "''") + "'")
                + "!";
    }

    private Item table(String tablePart, String sheetPart) {
        try (XmlPart xml = archive.open(tablePart)) {
            xml.nextElement();
            String name = xml.attribute("displayName").isEmpty() ? xml.attribute("name") : xml.attribute("displayName");
            CellArea whole = CellArea.parse(xml.attribute("ref"));
            CellArea body = whole.withRows(
                    whole.top() + xml.number("headerRowCount", 1), whole.bottom() - xml.number("totalsRowCount", 0));
            List<String> headers = new ArrayList<>();
            while (xml.nextElement()) {
                if (xml.name().equals("tableColumn")) {
                    headers.add(XmlPart.unescape(xml.attribute("name")));
                }
            }
            if (headers.size() != body.width()) {
                throw xml.damaged("the table's columns do not match its range");
            }
            return new Item(name, name, "Table", false, sheetPart, body, headers);
        }
    }
}
