package io.millrace.mashup.library.list;

import io.millrace.mashup.eval.Operators;
import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Functions that generate lists, such as List.Numbers and List.Generate. */
final class ListGenerators {
    private ListGenerators() {}

    static void declare(Library library) {
        library.function(
                "List.Generate(initial as function, condition as function, next as function, optional selector as nullable function) as list",
                ListGenerators::generate);
        library.function(
                "List.Numbers(start as number, count as number, optional increment as nullable number) as list",
                args -> {
                    double start = args.number(0);
                    double increment = args.has(2) ? args.number(2) : 1;
                    return ListValue.indexed(args.count(1), at -> NumberValue.of(start + at * increment));
                });
        for (String name : List.of("Date", "DateTime", "DateTimeZone", "Duration", "Time")) {
            library.function(
                    "List." + name + "s(start as " + name.toLowerCase(Locale.ROOT)
                            + ", count as number, step as duration) as list",
                    ListGenerators::steps);
        }
        library.function("List.Random(count as number, optional seed as nullable number) as list", args -> {
            if (!args.has(1)) {
                args.context().sources().observeLive();
            }
            int seed = args.has(1) ? args.integer(1) : new Random().nextInt();
            long count = args.count(0);
            return ListValue.streamed(() -> {
                SubtractiveRandom random = new SubtractiveRandom(seed);
                Cursor<Lazy> numbers = () -> NumberValue.of(random.next());
                return numbers.limit(count);
            });
        });
    }

    private static Value generate(Args args) {
        return ListValue.streamed(() -> {
            Value[] state = new Value[1];
            Cursor<Value> states = () -> {
                state[0] = state[0] == null
                        ? args.function(0).invoke()
                        : args.function(2).invoke(state[0]);
                return state[0];
            };
            return states.takeWhile(Sequences.test(args.function(1), Lazy::force))
                    .map(each -> args.has(3) ? Lazy.of(() -> args.function(3).invoke(each)) : each);
        });
    }

    private static Value steps(Args args) {
        long step = args.get(2).as(DurationValue.class, Kind.DURATION).ticks();
        return ListValue.indexed(
                args.count(1),
                at -> Lazy.attempt(() -> {
                    if (Math.abs((double) at * step) >= 0x1p63) {
                        throw DurationValue.overflow();
                    }
                    return Operators.apply(BinaryOp.ADD, args.get(0), DurationValue.ofTicks(at * step));
                }));
    }
}
