package io.millrace.mashup.library.spatial;

import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/** What tells geography from geometry: the names of the axes and the usual reference system. */
record CoordinateSystem(String x, String y, int defaultSrid) {
    static final CoordinateSystem GEOGRAPHY = new CoordinateSystem("Longitude", "Latitude", 4326);
    static final CoordinateSystem GEOMETRY = new CoordinateSystem("X", "Y", 0);

    RecordValue point(Value first, Value second, Value z, Value m) {
        Map<String, Value> fields = new LinkedHashMap<>();
        fields.put("Kind", TextValue.of("POINT"));
        fields.put(x, first);
        fields.put(y, second);
        if (!z.isNull()) {
            fields.put("Z", z);
        }
        if (!m.isNull()) {
            fields.put("M", m);
        }
        return RecordValue.of(fields);
    }

    RecordValue withSrid(RecordValue shape, Value srid) {
        return srid.isNull() || srid.asInt() == defaultSrid
                ? shape
                : shape.merge(RecordValue.of(Names.of("SRID"), srid));
    }

    /** The field that lists the parts of a kind of shape other than a point. */
    static String partsField(String kind) {
        return switch (kind) {
            case "LINESTRING" -> "Points";
            case "POLYGON" -> "Rings";
            case "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION" -> "Components";
            default -> throw MError.dataFormat("'" + kind + "' is not a kind of shape.", TextValue.of(kind));
        };
    }
}
