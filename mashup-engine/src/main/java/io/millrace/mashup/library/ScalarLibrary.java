package io.millrace.mashup.library;

import io.millrace.mashup.csv.ContentType;
import io.millrace.mashup.excel.ExcelFunctions;
import io.millrace.mashup.library.binary.BinaryFunctions;
import io.millrace.mashup.library.number.NumberFunctions;
import io.millrace.mashup.library.spatial.SpatialFunctions;
import io.millrace.mashup.library.temporal.TemporalLibrary;
import io.millrace.mashup.library.text.TextLibrary;
import io.millrace.mashup.markup.MarkupFunctions;

/** Declares the functions and constants for text, numbers, dates, binaries, workbooks and markup. */
final class ScalarLibrary {
    private ScalarLibrary() {}

    static void declare(Library library) {
        Constants.declare(library);
        ConversionFunctions.declare(library);
        TextLibrary.declare(library);
        NumberFunctions.declare(library);
        TemporalLibrary.declare(library);
        BinaryFunctions.declare(library);
        SpatialFunctions.declare(library);
        MarkupFunctions.declare(library);
        ExcelFunctions.declare(library);
        ContentType.declare(library);
    }
}
