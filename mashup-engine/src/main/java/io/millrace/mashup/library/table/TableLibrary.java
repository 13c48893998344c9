package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.FunctionValue;
import java.util.List;
import java.util.Objects;

/** Declares the Table functions that only the mashup engine computes. */
public final class TableLibrary implements Library.Family {

    @Override
    public void declare(Library library) {
        TableConstruction.declare(library);
        TableInspection.declare(library);
        RowRanges.declare(library);
        RowSearch.declare(library);
        RowOrdering.declare(library);
        CellRepairs.declare(library);
        ColumnNaming.declare(library);
        ColumnSplitting.declare(library);
        Pivoting.declare(library);
        TableProfile.declare(library);
        FuzzyFunctions.declare(library);
        library.function(
                "Table.View(table as nullable table, handlers as record) as table",
                args -> new TableView(args.get(0), args.record(1)));
        for (String family : List.of("Table", "Value")) {
            library.function(family + ".ViewFunction(function as function) as function", args -> args.get(0));
            library.function(
                    family + ".ViewError(errorRecord as record) as record",
                    args -> TableView.noFallback(args.record(0)));
        }
    }

    /** Another function of the library, in the context of a call. */
    static FunctionValue function(String name, Args args) {
        return Objects.requireNonNull(Library.standard().bind(name, args.context()))
                .asFunction();
    }
}
