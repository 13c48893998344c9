package io.millrace.mashup.csv;

import io.millrace.mashup.library.Library;

/** Declares the functions that read delimited text, and that tell what a file holds. */
public final class CsvFunctions implements Library.Family {
    @Override
    public void declare(Library library) {
        library.function(
                "Csv.Document(source as any, optional columns as any, optional delimiter as any, "
                        + "optional extraValues as nullable number, optional encoding as nullable number) as table",
                CsvTable::of);
        ContentType.declare(library);
    }
}
