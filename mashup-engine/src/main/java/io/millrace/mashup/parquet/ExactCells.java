package io.millrace.mashup.parquet;

import io.millrace.mashup.value.Lazy;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/**
 * The cells whose plain Parquet values are not M's. They lie between a file's row groups, where only a note in the footer
 * points, so other readers see plain columns and nothing else.
 */
final class ExactCells {
    /** Its value has a line for each block: the row group, the column, the offset and the length. */
    static final String FOOTER_KEY = "millrace.exact";

    private ExactCells() {}

    /** Collects the block of one column in one row group. */
    static final class Writer {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private final DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes)));

        void add(int row, String exact) {
            try {
                out.writeInt(row);
                out.writeInt(exact.length());
                out.write(exact.getBytes(StandardCharsets.US_ASCII));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        int size() {
            return bytes.size();
        }

        /** Gives the block's line for the footer. */
        String writeTo(PositionOutputStream file, int group, int column) throws IOException {
            out.writeInt(-1);
            out.close();
            long offset = file.getPos();
            bytes.writeTo(file);
            return group + " " + column + " " + offset + " " + bytes.size() + "\n";
        }
    }

    record Place(int group, int column) {}

    record Block(long offset, int length) {}

    static Map<Place, Block> blocksOf(Map<String, String> footer) {
        return footer.getOrDefault(FOOTER_KEY, "")
                .lines()
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(
                        line -> new Place(Integer.parseInt(line[0]), Integer.parseInt(line[1])),
                        line -> new Block(Long.parseLong(line[2]), Integer.parseInt(line[3]))));
    }

    /** Puts one block's cells in the place of the plain ones, as the rows of its group pass. */
    static final class Reader {
        private final DataInputStream in;
        private int row;
        private int nextRow;

        Reader(InputFile file, Block block) throws IOException {
            byte[] bytes = new byte[block.length()];
            try (SeekableInputStream whole = file.newStream()) {
                whole.seek(block.offset());
                whole.readFully(bytes);
            }
            in = new DataInputStream(new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(bytes))));
            nextRow = in.readInt();
        }

        void restore(Lazy[][] rows, int column) {
            try {
                for (; nextRow >= 0 && nextRow < row + rows.length; nextRow = in.readInt()) {
                    String exact = new String(in.readNBytes(in.readInt()), StandardCharsets.US_ASCII);
                    rows[nextRow - row][column] =
                            Lazy.of(() -> ValueCodec.read(exact).force());
                }
                row += rows.length;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
