package io.millrace.compute.files;

import dk.brics.automaton.Automaton;
import dk.brics.automaton.RegExp;
import io.millrace.mashup.parquet.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The CSV files that DuckDB and M read alike. */
public final class CsvGrammar {
    public static final String ISO_DATE = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}";
    public static final String ISO_TIME = "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?";
    public static final String LOGICAL = "true|false|True|False|TRUE|FALSE";

    private static final Map<ColumnType, String> SPELLINGS = Map.of(
            ColumnType.INT64,
            "-?[0-9]{1,18}",
            ColumnType.DOUBLE,
            "-?[0-9]{1,15}(\\.[0-9]+)?",
            ColumnType.DECIMAL,
            "-?[0-9]{1,11}(\\.[0-9]{1,4})?",
            ColumnType.BOOLEAN,
            LOGICAL,
            ColumnType.DATE,
            ISO_DATE,
            ColumnType.TIME,
            ISO_TIME,
            ColumnType.DATETIME,
            ISO_DATE + "([ T]" + ISO_TIME + ")?");

    /** Only copies of these are used. */
    private static final Map<ColumnType, Automaton> TYPED_FIELDS = new ConcurrentHashMap<>();

    private CsvGrammar() {}

    public static ByteGrammar of(CsvLayout layout) {
        Automaton ending = Automaton.makeString(layout.crlf() ? "\r\n" : "\n");
        Automaton body = ByteGrammar.lines(line(layout, layout.types()), ending);
        return new ByteGrammar(
                layout.header()
                        ? line(layout, Collections.nCopies(layout.types().size(), ColumnType.TEXT))
                                .concatenate(ending.concatenate(body).optional())
                        : body);
    }

    public static boolean canRead(ColumnType type) {
        return SPELLINGS.containsKey(type);
    }

    /** The fields that DuckDB converts to a type as M does. */
    public static Predicate<String> spellings(ColumnType type) {
        return Pattern.compile("(" + SPELLINGS.get(type) + ")?").asMatchPredicate();
    }

    private static Automaton line(CsvLayout layout, List<ColumnType> types) {
        Map<ColumnType, Automaton> fields = new EnumMap<>(ColumnType.class);
        List<Automaton> parts = new ArrayList<>();
        for (ColumnType type : types) {
            parts.add(Automaton.makeChar(layout.delimiter()));
            parts.add(fields.computeIfAbsent(type, each -> field(layout, each)).clone());
        }
        Automaton line = Automaton.concatenate(parts.subList(1, parts.size()));
        // DuckDB skips an empty line, where M gives a row.
        return types.size() == 1 ? line.minus(Automaton.makeEmptyString()) : line;
    }

    private static Automaton field(CsvLayout layout, ColumnType type) {
        if (type != ColumnType.TEXT) {
            return TYPED_FIELDS.computeIfAbsent(type, CsvGrammar::typedField);
        }
        return bareOrQuoted(
                ByteGrammar.anyBut("\"\r\n" + layout.delimiter()).repeat(),
                ByteGrammar.anyBut(layout.quotedLineBreaks() ? "\"" : "\"\r\n")
                        .union(Automaton.makeString("\"\""))
                        .repeat());
    }

    private static Automaton typedField(ColumnType type) {
        Automaton spelling =
                new RegExp(SPELLINGS.get(type), RegExp.NONE).toAutomaton(false).optional();
        return bareOrQuoted(spelling, spelling);
    }

    private static Automaton bareOrQuoted(Automaton bare, Automaton quoted) {
        Automaton quote = Automaton.makeChar('"');
        Automaton field = bare.union(quote.concatenate(quoted).concatenate(quote));
        field.determinize();
        return field;
    }
}
