package io.millrace.mashup.library.relational;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;

/** Declares the table functions that make plan nodes which the compute engine can fold. */
public final class RelationalLibrary implements Library.Family {

    @Override
    public void declare(Library library) {
        ColumnLayout.declare(library);
        ColumnValues.declare(library);
        RowSelection.declare(library);
        CombiningFunctions.declare(library);
        library.function(
                "#table(columns as any, rows as any) as any", args -> TableShapes.fromRows(args.list(1), args.get(0)));
    }
}
