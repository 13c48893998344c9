package io.millrace.mashup.library.convert;

import io.millrace.mashup.library.Choices;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.Base64;
import java.util.HexFormat;

/** Bytes written as Base64, which is the default, or as hexadecimal. */
public final class BinaryText {
    private BinaryText() {}

    /** Decodes text, and passes a binary through. */
    public static Value toBinary(Value value, Value encoding) {
        if (value instanceof BinaryValue) {
            return value;
        }
        if (!(value instanceof TextValue text)) {
            throw MError.dataFormat("Could not convert " + Literals.describe(value) + " to a binary.", value);
        }
        boolean hex = isHex(encoding);
        try {
            if (hex) {
                return BinaryValue.of(HexFormat.of().parseHex(text.text()));
            }
            String compact = text.text().replaceAll("\\s", "");
            if (compact.length() % 4 != 0) {
                throw invalid(text, "Base64, whose length is a multiple of 4");
            }
            return BinaryValue.of(Base64.getDecoder().decode(compact));
        } catch (IllegalArgumentException e) {
            throw invalid(text, hex ? "hexadecimal, with two digits for each byte" : "Base64");
        }
    }

    public static String toText(BinaryValue binary, Value encoding) {
        return isHex(encoding)
                ? HexFormat.of().formatHex(binary.bytes())
                : Base64.getEncoder().encodeToString(binary.bytes());
    }

    private static boolean isHex(Value encoding) {
        return Choices.isSecond(encoding, false, "BinaryEncoding");
    }

    private static MError invalid(TextValue text, String expected) {
        return MError.dataFormat("The text is not " + expected + ".", text);
    }
}
