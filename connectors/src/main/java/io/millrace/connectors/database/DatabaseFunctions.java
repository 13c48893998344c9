package io.millrace.connectors.database;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.function.Function;

/** Declares the database connectors and {@code Value.NativeQuery}. */
public final class DatabaseFunctions {
    private static final String OPTIONS = "optional options as nullable record) as table";

    private DatabaseFunctions() {}

    public static void declare(Library library) {
        declare(library, "PostgreSQL.Database", DatabaseKind.POSTGRESQL);
        declare(library, "MySQL.Database", DatabaseKind.MYSQL);
        declare(library, "Sql.Database", DatabaseKind.SQL_SERVER);
        library.function("Sql.Databases(server as text, " + OPTIONS, DatabaseFunctions::databases);
        library.function(
                "Value.NativeQuery(target as any, query as text, optional parameters as any, optional options as nullable record) as any",
                DatabaseFunctions::nativeQuery);
    }

    private static void declare(Library library, String name, DatabaseKind kind) {
        library.function(name + "(server as text, database as text, " + OPTIONS, args -> {
            Database database = new Database(
                    kind,
                    args.text(0),
                    args.text(1),
                    args.options(2),
                    args.context().sources());
            Value query = args.options(2).getOrNull("Query");
            return query.isNull()
                    ? new DatabaseListing(database)
                    : result(database, new NativeQuery(query.asText(), List.of()));
        });
    }

    private static Value databases(Args args) {
        Function<String, Database> named = name -> new Database(
                DatabaseKind.SQL_SERVER,
                args.text(0),
                name,
                args.options(1),
                args.context().sources());
        Function<Value, Lazy[]> row =
                name -> new Lazy[] {name, new DatabaseListing(named.apply(name.asText())), TextValue.of("Database")};
        return new TableValue() {
            @Override
            protected Columns computeColumns() {
                return DatabaseListing.columns("Name", "Data", "Kind");
            }

            @Override
            protected Cursor<Lazy[]> stream() {
                return named.apply("master")
                        .query("SELECT name FROM sys.databases WHERE database_id > 4 ORDER BY name", List.of())
                        .map(found -> row.apply(found[0].force()));
            }

            /** A user may have the right to one database and not to the list of them. */
            @Override
            public List<Lazy[]> rowsMatching(RecordValue key) {
                return key.names().list().equals(List.of("Name"))
                        ? List.<Lazy[]>of(row.apply(key.get("Name")))
                        : super.rowsMatching(key);
            }
        };
    }

    private static Value nativeQuery(Args args) {
        Database database;
        if (args.get(0) instanceof DatabaseListing navigation) {
            database = navigation.database();
        } else if (args.get(0) instanceof DatabaseTable table) {
            database = table.database();
        } else {
            throw MError.expression("Native queries aren't supported by this value.")
                    .advise("Give it what PostgreSQL.Database, MySQL.Database or Sql.Database returns.");
        }
        return result(
                database,
                args.get(2) instanceof RecordValue named
                        ? NativeQuery.named(database.kind(), args.text(1), named)
                        : new NativeQuery(
                                args.text(1), args.has(2) ? args.list(2).values() : List.of()));
    }

    private static Value result(Database database, NativeQuery query) {
        if (!database.sources().allowsNativeQueries()) {
            throw new Fault(
                    Fault.Reason.DENIED,
                    "This dataflow may not run SQL of its own against " + database.server()
                            + ". If you trust the query, set allowNativeQueries: true in the dataflow's settings.");
        }
        return new NativeResult(database, query);
    }
}
