package io.millrace.mashup.parquet;

import io.millrace.mashup.library.Library;

/** Declares {@code Parquet.Document}. */
public final class ParquetFunctions implements Library.Family {
    @Override
    public void declare(Library library) {
        library.function(
                "Parquet.Document(binary as binary, optional options as nullable record) as any",
                args -> new ParquetTable(args.binary(0)));
    }
}
