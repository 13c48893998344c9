package io.millrace.mashup.excel;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One pass over the cells that a sheet's file holds, in the order of their rows. */
final class SheetScan implements AutoCloseable {
    private final XmlPart xml;
    private final CellReader reader;
    private CellArea stated = CellArea.NONE;
    private int row = -1;
    private int column = -1;
    private Lazy cell = Value.NULL;

    SheetScan(XmlPart xml, CellReader reader) {
        this.xml = xml;
        this.reader = reader;
    }

    boolean advance() {
        while (xml.nextWithin("sheetData")) {
            switch (xml.name()) {
                case "dimension" -> stated = CellArea.parse(xml.attribute("ref"));
                case "row" -> {
                    int next = xml.number("r", row + 2) - 1;
                    if (next < Math.max(row, 0) || next >= CellArea.ROWS) {
                        throw xml.damaged("row " + (next + 1) + " is out of order or out of range");
                    }
                    row = next;
                    column = -1;
                }
                case "c" -> {
                    String reference = xml.attribute("r");
                    column = reference.isEmpty() ? column + 1 : CellArea.column(reference);
                    if (row < 0 || column < 0 || column >= CellArea.COLUMNS) {
                        throw xml.damaged("there is no cell '" + reference + "'");
                    }
                    cell = reader.read(xml);
                    return true;
                }
                default -> {}
            }
        }
        return false;
    }

    int row() {
        return row;
    }

    int column() {
        return column;
    }

    Lazy cell() {
        return cell;
    }

    /** The area that the sheet says it uses. Some programs get it wrong. */
    CellArea stated() {
        return stated;
    }

    /** The rows of an area, with nulls where the file has no cell. Closing them closes this scan. */
    Cursor<Lazy[]> rows(CellArea area) {
        return new Cursor<>() {
            private int next = area.top();
            private boolean pending = advance();

            @Override
            public Lazy @Nullable [] next() {
                if (next > area.bottom()) {
                    return null;
                }
                Lazy[] cells = new Lazy[area.width()];
                Arrays.fill(cells, Value.NULL);
                for (; pending && row <= next; pending = advance()) {
                    if (row == next && column >= area.left() && column <= area.right()) {
                        cells[column - area.left()] = cell;
                    }
                }
                next++;
                return cells;
            }

            @Override
            public void close() {
                SheetScan.this.close();
            }
        };
    }

    @Override
    public void close() {
        xml.close();
    }
}
