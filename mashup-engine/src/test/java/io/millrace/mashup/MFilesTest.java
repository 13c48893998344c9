package io.millrace.mashup;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs every .mtest file under src/test/resources/m; -Dm=TEXT runs those whose path holds TEXT. Cases are separated by
 * blank lines. A case is an expression and then a line that starts with "=> " and gives the expected value in M, or
 * "error REASON: part of the message", or "fault REASON: part of the message". A comment "// culture: NAME" sets the
 * case's culture. The clock stands at 2024-03-15 10:30 in Europe/Oslo.
 */
class MFilesTest {
    private static final Path ROOT = Path.of("src/test/resources/m");
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2024-03-15T09:30:00Z"), ZoneId.of("Europe/Oslo"));
    private static final Pattern CASE = Pattern.compile("(?s)\\G\\s*(.+?)\\n=> (.+?)(?=\\n\\n|\\s*\\z)");
    private static final Pattern NAME = Pattern.compile("#?[\\w.]+");
    private static final Pattern CULTURE = Pattern.compile("// culture: (\\S+)");
    private static final Pattern FAILURE = Pattern.compile("(?s)(error|fault) ([\\w.]+)(?:: (.*))?");

    @TestFactory
    List<DynamicTest> everyCaseGivesItsExpectedOutput() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.walk(ROOT)) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".mtest") && file.toString().contains(System.getProperty("m", ""))) {
                    addCases(file, tests);
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    /** Excel.Workbook needs a file, so its cases are in a Java test. */
    @Test
    void everyFunctionHasACase() throws IOException {
        Set<String> inCases = namesIn(ROOT);
        Set<String> inJava = namesIn(Path.of("src/test/java"));
        assertThat(Library.standard().signatures().keySet())
                .filteredOn(name -> !inCases.contains(name))
                .filteredOn(name -> !(name.equals("Excel.Workbook") && inJava.contains(name)))
                .as("the functions that no .mtest file uses")
                .isEmpty();
    }

    private static Set<String> namesIn(Path folder) throws IOException {
        Set<String> names = new HashSet<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String code = Files.readString(file).replaceAll("(?m)^\\s*(//|/?\\*|=> ).*", "");
                NAME.matcher(code).results().forEach(name -> names.add(name.group()));
            }
        }
        return names;
    }

    private static void addCases(Path file, List<DynamicTest> tests) throws IOException {
        Source source = new Source(ROOT.relativize(file).toString(), Files.readString(file));
        Matcher found = CASE.matcher(source.text());
        int end = 0;
        while (found.find()) {
            String name = source.name() + ":" + source.lineOf(found.start(1));
            String usage = found.group(1);
            String expected = found.group(2);
            tests.add(DynamicTest.dynamicTest(name, () -> check(name, usage, expected)));
            end = found.end();
        }
        assertThat(source.text().substring(end))
                .as("the end of %s, which is no case", file)
                .isBlank();
    }

    private static void check(String name, String usage, String expected) {
        Matcher culture = CULTURE.matcher(usage);
        Context context = new Context(Culture.of(culture.find() ? culture.group(1) : "en-US"), CLOCK, Sources.NONE);
        String actual = outcome(usage, context);
        Matcher failure = FAILURE.matcher(expected);
        if (failure.matches()) {
            assertThat(actual)
                    .as(name)
                    .startsWith(failure.group(1) + " " + failure.group(2) + ":")
                    .contains(Objects.requireNonNullElse(failure.group(3), failure.group(2)));
        } else {
            String wanted = outcome(expected, context);
            assertThat(wanted)
                    .as("%s: the expected value", name)
                    .doesNotStartWith("error ")
                    .doesNotStartWith("fault ");
            assertThat(actual).as(name).isEqualTo(wanted);
        }
    }

    private static String outcome(String text, Context context) {
        try {
            return Evaluation.run(() -> Literals.write(
                    untyped(new Environment(Library.standard(), context).evaluate(new Source("case", text)))));
        } catch (MError error) {
            return "error " + error.describe();
        } catch (Fault fault) {
            return "fault " + fault.reason() + ": " + fault.describe();
        }
    }

    /** Drops the types of columns, so that expected tables need not repeat them. */
    private static Value untyped(Value value) {
        if (value instanceof TableValue table) {
            return TableValue.of(
                    Columns.untyped(table.columns().names().list()),
                    table.rows().map(row -> untyped(Arrays.asList(row))).toList());
        }
        if (value instanceof RecordValue record) {
            return RecordValue.of(record.names(), untyped(record.toMap().values()));
        }
        return value instanceof ListValue list ? ListValue.of(untyped(list.items())) : value;
    }

    private static Lazy[] untyped(Collection<Lazy> cells) {
        return cells.stream().map(cell -> Lazy.of(() -> untyped(cell.force()))).toArray(Lazy[]::new);
    }
}
