package io.millrace.mashup.library.spatial;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.culture.NumberParser;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads the well-known text of one shape, optionally after {@code SRID=n;}. */
final class WellKnownTextReader {
    private static final Pattern TOKEN = Pattern.compile("[A-Za-z]+|[-+.\\d][-+.\\dEe]*|\\S");
    private static final int MAX_DEPTH = 1000;

    private final String text;
    private final CoordinateSystem space;
    private final Deque<String> tokens = new ArrayDeque<>();
    private boolean onlyMeasures;

    WellKnownTextReader(String text, CoordinateSystem space) {
        this.text = text;
        this.space = space;
        TOKEN.matcher(text.toUpperCase(Locale.ROOT)).results().forEach(token -> tokens.add(token.group()));
    }

    RecordValue read() {
        Value srid = Value.NULL;
        if (take("SRID")) {
            expect("=");
            srid = number();
            expect(";");
        }
        RecordValue shape = tagged(0);
        if (!tokens.isEmpty()) {
            throw invalid("the end");
        }
        return space.withSrid(shape, srid);
    }

    private RecordValue tagged(int depth) {
        if (depth > MAX_DEPTH) {
            throw new Fault(Fault.Reason.LIMIT, "Shapes are nested deeper than the limit of " + MAX_DEPTH + ".");
        }
        if (tokens.isEmpty()) {
            throw invalid("a kind of shape");
        }
        String kind = tokens.remove();
        onlyMeasures = !take("Z") && !take("ZM") && take("M");
        return shape(kind, depth);
    }

    private RecordValue shape(String kind, int depth) {
        if (kind.equals("POINT")) {
            if (take("EMPTY")) {
                return space.point(Value.NULL, Value.NULL, Value.NULL, Value.NULL);
            }
            expect("(");
            RecordValue point = coordinates();
            expect(")");
            return point;
        }
        Names names = Names.of("Kind", CoordinateSystem.partsField(kind));
        List<Value> parts = new ArrayList<>();
        if (!take("EMPTY")) {
            expect("(");
            do {
                parts.add(part(kind, depth));
            } while (take(","));
            expect(")");
        }
        return RecordValue.of(names, TextValue.of(kind), ListValue.of(parts));
    }

    private RecordValue part(String kind, int depth) {
        return switch (kind) {
            case "LINESTRING" -> coordinates();
            case "MULTIPOINT" -> "(".equals(tokens.peek()) ? shape("POINT", depth) : coordinates();
            case "POLYGON", "MULTILINESTRING" -> shape("LINESTRING", depth);
            case "MULTIPOLYGON" -> shape("POLYGON", depth);
            default -> tagged(depth + 1);
        };
    }

    private RecordValue coordinates() {
        Value x = number();
        Value y = number();
        Value z = onlyMeasures ? Value.NULL : optionalNumber();
        return space.point(x, y, z, optionalNumber());
    }

    private Value optionalNumber() {
        return take("NULL") || ",".equals(tokens.peek()) || ")".equals(tokens.peek()) ? Value.NULL : number();
    }

    private Value number() {
        Number number = tokens.isEmpty() ? null : NumberParser.parse(tokens.element(), Culture.INVARIANT);
        if (number == null) {
            throw invalid("a number");
        }
        tokens.remove();
        return NumberValue.of(number.doubleValue());
    }

    private boolean take(String token) {
        return token.equals(tokens.peek()) && tokens.poll() != null;
    }

    private void expect(String token) {
        if (!take(token)) {
            throw invalid("'" + token + "'");
        }
    }

    private MError invalid(String expected) {
        String found = tokens.isEmpty() ? "the end" : "'" + tokens.peek() + "'";
        return MError.dataFormat(
                "The well-known text has " + found + " where it needs " + expected + ".", TextValue.of(text));
    }
}
