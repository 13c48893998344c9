package io.millrace.mashup.library.convert;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TextValue;
import java.util.HexFormat;
import java.util.UUID;

/** Globally unique identifiers, which M holds as text. */
public final class Guids {
    private Guids() {}

    static void declare(Library library) {
        library.nullPropagating(
                "Guid.From(value as nullable text) as nullable text", args -> TextValue.of(canonical(args.text(0))));
        library.function("Text.NewGuid() as text", args -> {
            args.context().sources().observeLive();
            return TextValue.of(UUID.randomUUID().toString());
        });
    }

    /** Lower case with hyphens, from 32 digits with or without hyphens, braces or brackets. */
    public static String canonical(String text) {
        String bare = text.strip();
        boolean enclosed = bare.startsWith("{") && bare.endsWith("}") || bare.startsWith("(") && bare.endsWith(")");
        bare = enclosed ? bare.substring(1, bare.length() - 1) : bare;
        String digits = bare.replace("-", "");
        if (digits.length() == 32 && digits.chars().allMatch(HexFormat::isHexDigit)) {
            String canonical = new UUID(
                            HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32))
                    .toString();
            if (bare.equalsIgnoreCase(canonical) || !enclosed && bare.equals(digits)) {
                return canonical;
            }
        }
        throw MError.dataFormat("The text is not a GUID, which has 32 hexadecimal digits.", TextValue.of(text));
    }
}
