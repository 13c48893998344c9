package io.millrace.mashup.library;

import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.TypeValue;
import java.util.ArrayList;
import java.util.List;

/** Reads the signatures with which functions are declared. */
public final class Signatures {
    private Signatures() {}

    /** The type of {@code Name(a as text, optional b as nullable number) as list}. The name may be left out. */
    public static TypeValue parse(String signature) {
        int close = signature.lastIndexOf(')');
        String list = signature.substring(signature.indexOf('(') + 1, close);
        List<TypeValue.Member> parameters = new ArrayList<>();
        for (String part : list.isBlank() ? new String[0] : list.split(",")) {
            String parameter = part.strip();
            boolean optional = parameter.startsWith("optional ");
            String declaration = optional ? parameter.substring("optional ".length()) : parameter;
            int space = declaration.indexOf(' ');
            String name = space < 0 ? declaration : declaration.substring(0, space);
            parameters.add(new TypeValue.Member(name, assertion(declaration.substring(name.length())), optional));
        }
        return TypeValue.functionOf(parameters, assertion(signature.substring(close + 1)));
    }

    private static TypeValue assertion(String text) {
        if (text.isBlank()) {
            return TypeValue.ANY;
        }
        String name = text.substring(text.lastIndexOf(' ') + 1);
        Kind kind = Kind.ofKeyword(name);
        if (kind == null && !name.endsWith(".Type")) {
            throw new IllegalArgumentException("not a type:" + text);
        }
        // Only numbers have named types, such as Int32.Type, among the library's results.
        TypeValue type = kind == null ? TypeValue.NUMBER.named(name) : TypeValue.of(kind);
        return text.contains(" nullable ") ? type.nullable() : type;
    }
}
