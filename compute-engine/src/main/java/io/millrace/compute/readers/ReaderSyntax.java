package io.millrace.compute.readers;

import io.millrace.compute.sql.Dialect;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.Refusal;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Parses a reader's SQL. Analysts name columns Year, Rank or Max, so reserved words count as names where they can. */
final class ReaderSyntax {
    private static final int LONGEST = 100_000;
    private static final SqlParser.Config CONFIG = SqlParser.config()
            .withUnquotedCasing(Casing.UNCHANGED)
            .withQuotedCasing(Casing.UNCHANGED)
            .withCaseSensitive(false)
            .withIdentifierMaxLength(LONGEST)
            .withConformance(SqlConformanceEnum.LENIENT);

    private static final Pattern TOKEN =
            Pattern.compile("'[^']*+'|\"[^\"]*+\"|--.*+|/\\*[\\s\\S]*?\\*/|[\\p{L}_][\\p{L}\\p{N}_]*+");
    /** What follows a function's name, the type of a literal, or GROUP, ORDER and PARTITION. */
    private static final Pattern KEYWORD_AFTER = Pattern.compile("(?i)\\s*+(\\(|'|BY\\b)");
    /** What precedes a unit of time. */
    private static final Pattern UNIT_BEFORE = Pattern.compile("(?is).*(EXTRACT\\s*\\(|INTERVAL\\s*'[^']*')\\s*");

    private static final Pattern ALIAS_BEFORE = Pattern.compile("(?is).*\\bAS\\s+");
    private static final Pattern TYPE_AFTER = Pattern.compile("(?i)\\s*+(\\)|PRECISION\\b)");
    private static final Set<String> STRUCTURAL = Set.of(
            "SELECT",
            "FROM",
            "WHERE",
            "AS",
            "AND",
            "OR",
            "NOT",
            "IN",
            "IS",
            "NULL",
            "ON",
            "BY",
            "JOIN",
            "LEFT",
            "RIGHT",
            "INNER",
            "FULL",
            "CASE",
            "WHEN",
            "THEN",
            "ELSE",
            "END",
            "LIKE",
            "BETWEEN",
            "DISTINCT",
            "ALL",
            "UNION",
            "HAVING",
            "LIMIT",
            "OFFSET",
            "FETCH",
            "FIRST",
            "LAST",
            "NEXT",
            "ROW",
            "ROWS",
            "RANGE",
            "CURRENT",
            "ASC",
            "DESC",
            "TRUE",
            "FALSE",
            "WITH",
            "VALUES",
            "NULLS",
            "ONLY");

    private ReaderSyntax() {}

    static SqlNode parse(String sql, ReaderCatalog catalog) {
        if (sql.isBlank() || sql.length() > LONGEST) {
            throw ErrorCode.INVALID_QUERY.because("Give one SELECT query of at most 100,000 characters.");
        }
        if (sql.stripLeading()
                .matches(
                        "(?is)(INSERT|UPDATE|DELETE|MERGE|CREATE|DROP|ALTER|TRUNCATE|COPY|ATTACH|CALL|SET|PRAGMA|INSTALL|LOAD|EXPORT)\\b.*")) {
            throw readOnly();
        }
        try {
            return statement(sql);
        } catch (SqlParseException first) {
            try {
                return statement(withNamesQuoted(sql, catalog));
            } catch (SqlParseException second) {
                SqlParserPos at = first.getPos();
                String place = at == null ? "" : " at line " + at.getLineNum() + ", column " + at.getColumnNum();
                String what = String.valueOf(first.getMessage())
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst(" at line \\d+, column \\d+\\.?", "");
                throw new Refusal(
                        ErrorCode.INVALID_QUERY,
                        "The SQL has a syntax error" + place + ": " + what
                                + ". Write names with spaces, and reserved words, in double quotes.",
                        first);
            }
        }
    }

    private static SqlNode statement(String sql) throws SqlParseException {
        SqlNodeList statements = SqlParser.create(sql, CONFIG).parseStmtList();
        if (statements.size() != 1 || !statements.get(0).isA(SqlKind.QUERY)) {
            throw readOnly();
        }
        return statements.get(0);
    }

    private static Refusal readOnly() {
        return ErrorCode.INVALID_QUERY.because("Only one SELECT query is allowed: query cannot change anything.");
    }

    private static String withNamesQuoted(String sql, ReaderCatalog catalog) {
        Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return TOKEN.matcher(sql).replaceAll(token -> {
            String word = token.group();
            String before = sql.substring(Math.max(0, token.start() - 40), token.start());
            CharSequence after = sql.subSequence(token.end(), sql.length());
            boolean afterAs = ALIAS_BEFORE.matcher(before).matches();
            boolean keyword = !Character.isLetter(word.charAt(0))
                    || STRUCTURAL.contains(word.toUpperCase(Locale.ROOT))
                    || KEYWORD_AFTER.matcher(after).lookingAt()
                    || UNIT_BEFORE.matcher(before).matches()
                    || (afterAs && TYPE_AFTER.matcher(after).lookingAt());
            if (afterAs && !keyword) {
                aliases.add(word);
            }
            return Matcher.quoteReplacement(
                    !keyword && (catalog.hasName(word) || aliases.contains(word)) ? Dialect.quote(word) : word);
        });
    }
}
