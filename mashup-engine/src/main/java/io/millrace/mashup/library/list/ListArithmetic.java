package io.millrace.mashup.library.list;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.number.Precision;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** Sums, averages and the like. All of them pass over nulls, and give null if nothing else is there. */
final class ListArithmetic {
    private ListArithmetic() {}

    static void declare(Library library) {
        library.function(
                "List.Sum(list as list, optional precision as nullable number) as any",
                new Library.Totalling(
                        () -> new Totals.Sum(Precision.DOUBLE),
                        args -> (args.has(1) ? Optional.<Value>empty() : ListSlice.runningTotal(args.list(0)))
                                .orElseGet(() -> new Totals.Sum(Precision.of(args.get(1)))
                                        .of(ListLibrary.nonNull(args.list(0))))));
        library.function(
                "List.Product(numbersList as list, optional precision as nullable number) as nullable number",
                ListArithmetic::product);
        library.function(
                "List.Average(list as list, optional precision as nullable number) as any",
                new Library.Totalling(
                        () -> new Totals.Average(Precision.DOUBLE),
                        args -> new Totals.Average(Precision.of(args.get(1))).of(ListLibrary.nonNull(args.list(0)))));
        library.function("List.StandardDeviation(numbersList as list) as nullable number", args -> {
            double[] numbers = numbers(ListLibrary.nonNull(args.list(0)));
            return numbers.length == 0
                    ? Value.NULL
                    : NumberValue.of(Math.sqrt(squaredDeviations(numbers) / Math.max(1, numbers.length - 1)));
        });
        library.function("List.Covariance(numberList1 as list, numberList2 as list) as nullable number", args -> {
            double[] first = numbers(ListLibrary.values(args.list(0)));
            double[] second = numbers(ListLibrary.values(args.list(1)));
            if (first.length != second.length) {
                throw MError.expression("The lists must be equally long, but have " + first.length + " and "
                        + second.length + " items.");
            }
            return first.length == 0 ? Value.NULL : NumberValue.of(covariance(first, second));
        });
    }

    private static Value product(Args args) {
        Precision precision = Precision.of(args.get(1));
        Value product = Value.NULL;
        try (Cursor<Value> factors = ListLibrary.nonNull(args.list(0))) {
            for (Value factor = factors.next(); factor != null; factor = factors.next()) {
                product = product.isNull()
                        ? factor.asNumber()
                        : precision.apply(BinaryOp.MULTIPLY, product, factor.asNumber());
            }
        }
        return product;
    }

    /** Covariance has another way than List.Average to take a mean. */
    private static double runningMean(double[] numbers) {
        double mean = 0;
        for (int i = 0; i < numbers.length; i++) {
            mean += (numbers[i] - mean) / (i + 1);
        }
        return mean;
    }

    private static double covariance(double[] x, double[] y) {
        double[] products =
                IntStream.range(0, x.length).mapToDouble(i -> x[i] * y[i]).toArray();
        return runningMean(products) - runningMean(x) * runningMean(y);
    }

    private static double[] numbers(Cursor<Value> values) {
        return values.toList().stream().mapToDouble(Value::asDouble).toArray();
    }

    private static double squaredDeviations(double[] numbers) {
        double mean = Arrays.stream(numbers).average().orElse(0);
        return Arrays.stream(numbers)
                .map(number -> (number - mean) * (number - mean))
                .sum();
    }
}
