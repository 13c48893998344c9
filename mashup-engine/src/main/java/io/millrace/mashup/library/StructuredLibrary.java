package io.millrace.mashup.library;

import io.millrace.mashup.library.list.ListLibrary;
import io.millrace.mashup.library.record.RecordFunctions;
import io.millrace.mashup.library.table.TableLibrary;
import io.millrace.mashup.library.type.TypeFunctions;

/** Declares the functions for lists, records, tables and types, and the connectors. */
final class StructuredLibrary {
    private StructuredLibrary() {}

    static void declare(Library library) {
        ListLibrary.declare(library);
        RecordFunctions.declare(library);
        TableLibrary.declare(library);
        TypeFunctions.declare(library);
        KnownConnectors.declare(library);
    }
}
