package io.millrace.mashup.eval;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Section;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The global names that an expression uses, found without evaluating it. Each comes with its first place.
 *
 * @param members other members of the section, and the member itself if it is recursive
 * @param library library names, and {@code #shared} and {@code #sections}
 * @param unknown an error, with a place and a near name, for each use of a name that nothing defines
 */
public record References(Map<String, Site> members, Map<String, Site> library, List<MError> unknown) {
    public static References of(Expr expression, Section section, Library library) {
        References found = new References(new LinkedHashMap<>(), new LinkedHashMap<>(), new ArrayList<>());
        Set<String> members = section.members().stream()
                .map(Section.Member::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Globals recorder = new Globals() {
            @Override
            public @Nullable Lazy find(Expr.Identifier identifier) {
                String name = identifier.name();
                if (members.contains(name)) {
                    return note(found.members, name, identifier.site());
                }
                boolean known = library.names().contains(name) || name.equals("#shared") || name.equals("#sections");
                return known ? note(found.library, name, identifier.site()) : null;
            }

            @Override
            public @Nullable Lazy find(Expr.SectionAccess access) {
                boolean known = access.section().equals(section.name()) && members.contains(access.member());
                return known ? note(found.members, access.member(), access.site()) : null;
            }

            @Override
            public Collection<String> names() {
                return Stream.concat(members.stream(), library.names().stream()).toList();
            }

            @Override
            public void unknown(MError error) {
                found.unknown.add(error);
            }
        };
        Evaluation.run(() -> new Compiler(recorder).compile(expression, Scope.ROOT));
        return found;
    }

    private static Lazy note(Map<String, Site> names, String name, Site site) {
        names.putIfAbsent(name, site);
        return Value.NULL;
    }
}
