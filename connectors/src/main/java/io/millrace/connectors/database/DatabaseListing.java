package io.millrace.connectors.database;

import io.millrace.mashup.plan.Memo;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The table that lists a database's tables, or its schemas. It is also the target of native queries. */
final class DatabaseListing extends TableValue {
    private final Database database;
    private final boolean bySchema;
    private final Supplier<List<Lazy[]>> listing;

    DatabaseListing(Database database) {
        this.database = database;
        this.bySchema = database.options().getOrNull("HierarchicalNavigation").holds();
        this.listing = new Memo<>(() -> bySchema ? schemas() : flat());
    }

    Database database() {
        return database;
    }

    static Columns columns(String... names) {
        return Columns.of(
                List.of(names),
                Stream.of(names)
                        .map(name ->
                                name.equals("Data") ? TypeValue.of(Kind.TABLE).asLink() : TypeValue.TEXT)
                        .toList());
    }

    @Override
    protected Columns computeColumns() {
        return bySchema ? columns("Name", "Data", "Schema", "Kind") : columns("Name", "Data", "Schema", "Item", "Kind");
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        database.sources().observeLive();
        return Cursor.of(listing.get());
    }

    private List<Lazy[]> flat() {
        return SchemaReader.tables(database).stream()
                .map(entry -> row(entry.name().shown(database.kind()), entry))
                .toList();
    }

    private List<Lazy[]> schemas() {
        Map<String, List<Lazy[]>> tables = new TreeMap<>();
        for (SchemaReader.Entry entry : SchemaReader.tables(database)) {
            tables.computeIfAbsent(entry.name().schema(), unused -> new ArrayList<>())
                    .add(row(entry.name().item(), entry));
        }
        Columns inner = columns("Name", "Data", "Schema", "Item", "Kind");
        return tables.entrySet().stream()
                .map(schema -> new Lazy[] {
                    TextValue.of(schema.getKey()),
                    TableValue.of(inner, schema.getValue()),
                    TextValue.of(schema.getKey()),
                    TextValue.of("Schema")
                })
                .toList();
    }

    private Lazy[] row(String name, SchemaReader.Entry entry) {
        return new Lazy[] {
            TextValue.of(name),
            new DatabaseTable(database, entry.name()),
            TextValue.of(entry.name().schema()),
            TextValue.of(entry.name().item()),
            TextValue.of(entry.isView() ? "View" : "Table")
        };
    }
}
