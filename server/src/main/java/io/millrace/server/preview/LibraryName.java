package io.millrace.server.preview;

import io.millrace.mashup.library.Library;
import io.millrace.orchestrator.plan.DataflowNavigation;
import java.util.List;

/** A function or a constant of M, as an editor completes it. */
public record LibraryName(String name, String signature) {
    public static List<LibraryName> all() {
        Library library = DataflowNavigation.libraryWithoutData();
        return library.names().stream()
                .filter(name -> !library.isUnsupported(name))
                .sorted()
                .map(name -> new LibraryName(name, library.signatures().getOrDefault(name, name)))
                .toList();
    }
}
