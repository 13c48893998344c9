package io.millrace.compute.targets;

import io.millrace.mashup.parquet.StoredColumn;
import java.nio.file.Path;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** A target that writes a statement's rows to a Parquet file itself, so that they never pass through Java. */
public interface ParquetWriting {
    /** Whether it writes these columns under their names and in their types. */
    boolean canWrite(List<StoredColumn> columns);

    /**
     * Gives the number of rows.
     *
     * @param before runs as the statement starts
     * @param after runs when it has ended, and may still refuse its result
     */
    long copy(RelNode query, Path file, Runnable before, Runnable after);

    /** Those of these columns of a file that it wrote that hold nothing but nulls. */
    List<StoredColumn> emptyColumns(Path file, List<StoredColumn> columns);

    /** Removes a file that it wrote. */
    void discard(Path file);
}
