package io.millrace.mashup.json;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.library.convert.NumberConversions;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HexFormat;

/** Writes values as the JSON that {@code Json.FromValue} gives: no spaces, and only ASCII. */
public final class JsonWriter {
    private static final HexFormat HEX = HexFormat.of();

    private final Appendable out;
    private final boolean dotNetSpelling;
    private int depth;

    private JsonWriter(Appendable out, boolean dotNetSpelling) {
        this.out = out;
        this.dotNetSpelling = dotNetSpelling;
    }

    /** The same JSON in Power Query's very bytes, which M can see: slashes escaped, and doubles as .NET prints them. */
    static String toDotNetJson(Value value) {
        StringBuilder out = new StringBuilder();
        new JsonWriter(out, true).document(value);
        return out.toString();
    }

    public static String toJson(Value value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    /** Streams a table's rows. Raises the first M error that the value holds. */
    public static void write(Value value, Appendable out) {
        new JsonWriter(out, false).document(value);
    }

    private void document(Value value) {
        try {
            value(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void value(Value value) throws IOException {
        if (++depth > JsonReader.DEEPEST) {
            throw new Fault(
                    Fault.Reason.LIMIT,
                    "The value is nested deeper than JSON's limit of " + JsonReader.DEEPEST
                            + " levels. Look for a value that contains itself.");
        }
        switch (value.kind()) {
            case NULL, LOGICAL -> out.append(Literals.write(value));
            case NUMBER -> out.append(number(value.asNumber()));
            case TEXT -> text(value.asText());
            case DATE, TIME, DATETIME, DATETIMEZONE, DURATION -> text(Iso8601.write(value));
            case BINARY ->
                text(Base64.getEncoder().encodeToString(value.asBinary().bytes()));
            case LIST -> array(value.asList().cursor());
            case TABLE -> array(value.asTable().records());
            case RECORD -> object(value.asRecord());
            default -> throw MError.expression("A " + value.kind().keyword() + " cannot be written as JSON.");
        }
        depth--;
    }

    private String number(NumberValue number) {
        if (!Double.isFinite(number.doubleValue())) {
            return "null";
        }
        if (number.isLong()) {
            return Long.toString(number.longValue());
        }
        return dotNetSpelling ? NumberConversions.toText(number, Culture.INVARIANT) : Literals.write(number);
    }

    private void array(Cursor<? extends Lazy> items) throws IOException {
        try (items) {
            out.append('[');
            String separator = "";
            for (Lazy item = items.next(); item != null; item = items.next()) {
                out.append(separator);
                value(item.force());
                separator = ",";
            }
            out.append(']');
        }
    }

    private void object(RecordValue record) throws IOException {
        out.append('{');
        for (int i = 0; i < record.size(); i++) {
            out.append(i == 0 ? "" : ",");
            text(record.names().get(i));
            out.append(':');
            value(record.field(i).force());
        }
        out.append('}');
    }

    private void text(String text) throws IOException {
        out.append('"');
        int plainFrom = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean escapesItself = c == '"' || c == '\\' || (c == '/' && dotNetSpelling);
            if (c < ' ' || c > '~' || escapesItself) {
                out.append(text, plainFrom, i).append('\\');
                out.append(escapesItself ? String.valueOf(c) : "u" + HEX.toHexDigits(c));
                plainFrom = i + 1;
            }
        }
        out.append(text, plainFrom, text.length()).append('"');
    }
}
