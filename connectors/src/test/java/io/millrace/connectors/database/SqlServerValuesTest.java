package io.millrace.connectors.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.Geography;
import com.microsoft.sqlserver.jdbc.Geometry;
import io.millrace.connectors.database.kinds.SqlServer;
import io.millrace.mashup.plugin.NativeQuery;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.RecordValue;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What is sent to SQL Server and read from it, as far as that can be told without one. */
class SqlServerValuesTest {
    @Test
    void aQueryWithNamedParametersIsSentAsItWasWritten() {
        String written = "SELECT [Customer's name]; EXEC dbo.GetSales @From = @from";
        DateValue day = DateValue.of(LocalDate.of(2024, 1, 1));
        NativeQuery query = new SqlServer().withNamedParameters(written, RecordValue.of(Map.of("From", day)));
        assertThat(query.sql()).isEqualTo("EXEC sp_executesql ?, ?, ?");
        assertThat(query.parameters())
                .map(Object::toString)
                .containsExactly('"' + written + '"', "\"@From date\"", "#date(2024, 1, 1)");
    }

    @Test
    void spatialValuesAreWellKnownText() throws SQLException {
        byte[] usual = Geography.STGeomFromText("POINT(10.75 59.91)", 4326).serialize();
        byte[] projected = Geometry.STGeomFromText("LINESTRING(0 0, 1 2)", 3857).serialize();
        assertThat(SpatialText.of(usual, true, false)).isEqualTo("POINT(10.75 59.91)");
        assertThat(SpatialText.of(projected, false, false)).isEqualTo("SRID=3857;LINESTRING(0 0, 1 2)");
        assertThat(SpatialText.of(projected, false, true)).isEqualTo("LINESTRING(0 0, 1 2)");
    }
}
