package io.millrace.mashup.library.text;

import io.millrace.mashup.library.Library;

/** Declares the families that work on text. */
public final class TextLibrary implements Library.Family {

    @Override
    public void declare(Library library) {
        TextSliceFunctions.declare(library);
        DelimiterFunctions.declare(library);
        TextSearchFunctions.declare(library);
        TextEditFunctions.declare(library);
        TextComparer.declare(library);

        SplitterFunctions.declare(library);
        CombinerFunctions.declare(library);
        LinesFunctions.declare(library);
        UriFunctions.declare(library);
    }
}
