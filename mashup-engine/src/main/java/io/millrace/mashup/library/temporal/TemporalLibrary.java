package io.millrace.mashup.library.temporal;

import io.millrace.mashup.library.Library;

/** Declares the Date, Time, DateTime, DateTimeZone and Duration families. */
public final class TemporalLibrary implements Library.Family {

    @Override
    public void declare(Library library) {
        TemporalConstructors.declare(library);
        TemporalTextFunctions.declare(library);
        DateFunctions.declare(library);
        TimeFunctions.declare(library);
        ClockFunctions.declare(library);
        DurationFunctions.declare(library);
    }
}
