package io.millrace.connectors.database;

import com.microsoft.sqlserver.jdbc.Geography;
import com.microsoft.sqlserver.jdbc.Geometry;
import java.sql.SQLException;

/** SQL Server's geography and geometry as Well-Known Text, which is what Power Query gives. */
final class SpatialText {
    private static final int WGS_84 = 4326;

    private SpatialText() {}

    /** The reference system comes first, unless it is the type's usual one or the OmitSRID option says so. */
    static String of(byte[] stored, boolean geography, boolean omitSrid) throws SQLException {
        int srid = geography
                ? Geography.deserialize(stored).getSrid()
                : Geometry.deserialize(stored).getSrid();
        String text = geography
                ? Geography.deserialize(stored).asTextZM()
                : Geometry.deserialize(stored).asTextZM();
        return omitSrid || srid == (geography ? WGS_84 : 0) ? text : "SRID=" + srid + ";" + text;
    }
}
