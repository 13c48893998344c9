package io.millrace.connectors.database;

import io.millrace.mashup.plan.Memo;
import io.millrace.mashup.plugin.DatabaseKind;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The plan node of a table or view in a source database. Its own columns come first. Then come its relationship
 * columns: a record for each foreign key that it has, and a table for each that refers to it.
 */
public final class DatabaseTable extends TableValue {
    private final Database database;
    private final TableName name;
    private final Supplier<SchemaReader.Shape> shape;

    DatabaseTable(Database database, TableName name) {
        this.database = database;
        this.name = name;
        Value related = database.options().getOrNull("CreateNavigationProperties");
        this.shape = new Memo<>(() -> SchemaReader.shape(database, name, related.isNull() || related.asLogical()));
    }

    public Database database() {
        return database;
    }

    public TableName name() {
        return name;
    }

    /** The columns that exist in the database. */
    public List<SqlColumn> sqlColumns() {
        return shape.get().columns();
    }

    /** The positions of the columns from which a relationship column is computed. */
    public int[] keyOf(int relationshipColumn) {
        return columns().positionsOf(relationshipAt(relationshipColumn).columns());
    }

    /** Makes the cells of a relationship column from those of its {@link #keyOf key}. */
    public Function<Lazy[], Lazy> related(int relationshipColumn) {
        int[] key = keyOf(relationshipColumn);
        int width = sqlColumns().size();
        Function<Lazy[], Value> find = partners(relationshipAt(relationshipColumn));
        return keyCells -> cell(() -> {
            Lazy[] own = new Lazy[width];
            IntStream.range(0, key.length).forEach(i -> own[key[i]] = keyCells[i]);
            return find.apply(own);
        });
    }

    private SchemaReader.Relationship relationshipAt(int column) {
        return shape.get().relationships().get(column - sqlColumns().size());
    }

    @Override
    public long rowCount() {
        return database.query(
                        "SELECT " + database.kind().rowCount() + " FROM " + name.quoted(database.kind()), List.of())
                .toList()
                .get(0)[0]
                .force()
                .asLong();
    }

    @Override
    protected Columns computeColumns() {
        Columns columns = SqlColumn.columns(sqlColumns());
        List<SchemaReader.Relationship> relationships = shape.get().relationships();
        for (SchemaReader.Relationship relationship : relationships) {
            String wanted = relationship.other().shown(database.kind());
            if (relationships.stream()
                            .filter(each -> each.other().equals(relationship.other()))
                            .count()
                    > 1) {
                boolean byOther = relationship.toMany() && !relationship.other().equals(name);
                wanted += "(" + String.join(",", byOther ? relationship.otherColumns() : relationship.columns()) + ")";
            }
            String unique = wanted;
            for (int repeat = 2; columns.names().contains(unique); repeat++) {
                unique = wanted + " " + repeat;
            }
            columns = columns.plus(
                    unique,
                    TypeValue.of(relationship.toMany() ? Kind.TABLE : Kind.RECORD)
                            .asLink());
        }
        List<String> key = shape.get().primaryKey();
        return columns.withKeys(key.isEmpty() ? List.of() : List.of(new TypeValue.Key(key, true)));
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        return withRelationships(database.query(select(), List.of()));
    }

    private String select() {
        return "SELECT " + selectList("") + " FROM " + name.quoted(database.kind());
    }

    private String selectList(String qualifier) {
        return sqlColumns().stream()
                .map(column -> qualifier + database.kind().selection(column.name(), column.nativeType()))
                .collect(Collectors.joining(", "));
    }

    private Cursor<Lazy[]> withRelationships(Cursor<Lazy[]> rows) {
        return shape.get().relationships().isEmpty() ? rows : rows.map(relationshipAdder());
    }

    private UnaryOperator<Lazy[]> relationshipAdder() {
        List<Function<Lazy[], Value>> partners =
                shape.get().relationships().stream().map(this::partners).toList();
        return own -> {
            Lazy[] row = Arrays.copyOf(own, own.length + partners.size());
            for (int i = 0; i < partners.size(); i++) {
                Function<Lazy[], Value> find = partners.get(i);
                row[own.length + i] = cell(() -> find.apply(own));
            }
            return row;
        };
    }

    /** The other table is read once, and only if some row's partners are looked at. */
    private Function<Lazy[], Value> partners(SchemaReader.Relationship relationship) {
        DatabaseTable other = new DatabaseTable(database, relationship.other());
        int[] key = columns().positionsOf(relationship.columns());
        boolean byText = Arrays.stream(key)
                .anyMatch(position -> sqlColumns().get(position).collation() != null);
        Supplier<Set<String>> links = new Memo<>(() -> Set.copyOf(other.columns()
                .names()
                .list()
                .subList(other.sqlColumns().size(), other.columns().size())));
        Supplier<Map<ValueKey, List<Lazy[]>>> index =
                new Memo<>(() -> byText ? joined(other, relationship) : other.rowsBy(relationship.otherColumns()));
        return row -> {
            boolean absent = Arrays.stream(key)
                    .anyMatch(position -> row[position].force().isNull());
            List<Lazy[]> found = absent ? List.of() : index.get().getOrDefault(ValueKey.of(row, key), List.of());
            if (relationship.toMany()) {
                return TableValue.of(other.columns(), found);
            }
            return found.isEmpty()
                    ? NULL
                    : RecordValue.of(other.columns().names(), found.get(0)).withLinks(links.get());
        };
    }

    private Map<ValueKey, List<Lazy[]>> rowsBy(List<String> keyColumns) {
        int[] key = columns().positionsOf(keyColumns);
        Map<ValueKey, List<Lazy[]>> byKey = new HashMap<>();
        stream()
                .forEach(row -> byKey.computeIfAbsent(ValueKey.of(row, key), unused -> new ArrayList<>(1))
                        .add(row));
        return byKey;
    }

    /** The server matches keys of text, because its collation may let 'a' refer to 'A'. */
    private Map<ValueKey, List<Lazy[]>> joined(DatabaseTable other, SchemaReader.Relationship relationship) {
        DatabaseKind kind = database.kind();
        List<String> own = relationship.columns().stream()
                .map(column -> "a." + kind.quote(column))
                .toList();
        int[] key = IntStream.range(0, own.size()).toArray();
        String condition = Arrays.stream(key)
                .mapToObj(i -> own.get(i) + " = b."
                        + kind.quote(relationship.otherColumns().get(i)))
                .collect(Collectors.joining(" AND "));
        String sql = "SELECT " + String.join(", ", own) + ", " + other.selectList("b.") + " FROM " + name.quoted(kind)
                + " a JOIN " + other.name.quoted(kind) + " b ON " + condition;
        UnaryOperator<Lazy[]> widen = other.relationshipAdder();
        Map<ValueKey, List<Lazy[]>> byKey = new HashMap<>();
        database.query(sql, List.of()).forEach(row -> {
            List<Lazy[]> found = byKey.computeIfAbsent(ValueKey.of(row, key), unused -> new ArrayList<>(1));
            if (relationship.toMany() || found.isEmpty()) {
                found.add(widen.apply(Arrays.copyOfRange(row, key.length, row.length)));
            }
        });
        return byKey;
    }
}
