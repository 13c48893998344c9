package io.millrace.mashup.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Calls every function that stays inside the engine with awkward arguments. None may fail in Java's words. */
class ArgumentFuzzTest {
    private static final int CALLS = Integer.getInteger("rounds", 60);
    private static final String VALUES = """
            {null, true, 0, 1, 2, 3, -1, 0.5, 70, 1e300, -1e19, #nan, #infinity,
             "", "a", "b", ",", "a,b", "en-US", "1", "#{0}", "<a/>", "yyyy", "#(D83D)",
             #date(1, 1, 1), #date(9999, 12, 31), #time(0, 0, 0), #datetime(9999, 12, 31, 23, 59, 59),
             #datetimezone(1, 1, 1, 0, 0, 0, 14, 0), #duration(0, 0, 0, 0), #duration(-10675199, 0, 0, 0),
             #binary({}), #binary({255, 1, 2}),
             {}, {null}, {1, 2}, {"a"}, {"a", "b"}, {"a", "a"}, {{}}, {{1}, {2, 3}}, {"a", each _}, {{"a", type text}},
             {[a = 1]}, {"a", 1}, {error "item"}, {#table({"a"}, {})},
             [], [a = 1, b = null], [a = error "field"], [Culture = "nowhere"],
             #table({}, {}), #table({}, {{}}), #table({"a", "b"}, {{1, "x"}, {null, {1}}}), #table({"a"}, {}),
             () => 1, each _, each null, each {_}, (x, y) => 1, Comparer.Ordinal, BinaryFormat.Byte,
             type any, type text, type table, type record, type function, type table [a = text], type [a = text],
             type function (a as any) as any}
            """;

    @Test
    void awkwardArgumentsGiveAValueOrAMessage() {
        Environment environment = new Environment(Library.standard(), Context.isolated());
        Map<String, String> crashes = new TreeMap<>();
        Random random = new Random(Long.getLong("seed", 1));
        int answered = Evaluation.run(() -> {
            List<Value> pool =
                    environment.evaluate(new Source("values", VALUES)).asList().values();
            int count = 0;
            for (String name : Library.standard().signatures().keySet()) {
                if (KnownConnectors.isConnector(name) || name.equals("Function.InvokeAfter")) {
                    continue;
                }
                FunctionValue function =
                        environment.evaluate(new Source("name", name)).asFunction();
                for (int call = 0; call < CALLS; call++) {
                    Value[] arguments = arguments(function, pool, random);
                    try {
                        read(function.invoke(arguments.clone()), pool, random, 3);
                        count++;
                    } catch (MashupException refusal) {
                        assertThat(refusal.summary()).isNotBlank();
                    } catch (RuntimeException crash) {
                        crashes.putIfAbsent(name, Literals.write(ListValue.of(arguments)) + ": " + crash);
                    }
                }
            }
            return count;
        });
        assertThat(crashes).isEmpty();
        assertThat(answered).isGreaterThan(100 * CALLS);
    }

    private static Value[] arguments(FunctionValue function, List<Value> pool, Random random) {
        return function.type().members().stream()
                .map(parameter -> {
                    List<Value> fitting =
                            pool.stream().filter(parameter.type()::accepts).toList();
                    boolean leftOut = fitting.isEmpty() || (parameter.optional() && random.nextBoolean());
                    return leftOut ? Value.NULL : fitting.get(random.nextInt(fitting.size()));
                })
                .toArray(Value[]::new);
    }

    /** Forces the start of a result, which may be endless, and calls one that is a function. */
    private static void read(Lazy result, List<Value> pool, Random random, int depth) {
        Value value = result.force();
        Cursor<? extends Lazy> parts = switch (value.kind()) {
            case LIST -> value.asList().cursor();
            case TABLE -> value.asTable().records();
            case RECORD -> Cursor.of(value.asRecord().toMap().values());
            case BINARY -> Cursor.of(List.of(NumberValue.of(value.asBinary().length())));
            case FUNCTION -> Cursor.of(List.of(value.asFunction().invoke(arguments(value.asFunction(), pool, random))));
            default -> Cursor.empty();
        };
        parts.limit(depth == 0 ? 0 : 4).forEach(part -> read(part, pool, random, depth - 1));
    }
}
