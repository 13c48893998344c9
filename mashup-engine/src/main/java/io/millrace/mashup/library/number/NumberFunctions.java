package io.millrace.mashup.library.number;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.culture.NumberFormatter;
import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Choices;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.convert.NumberConversions;
import io.millrace.mashup.library.convert.Rounding;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/** The Number family, apart from conversions. */
public final class NumberFunctions implements Library.Family {

    @Override
    public void declare(Library library) {
        declareArithmetic(library);
        library.nullPropagating(
                "Number.Round(number as nullable number, optional digits as nullable number, optional roundingMode as nullable number) as nullable number",
                args -> Rounding.of(args.get(2)).nearest(args.get(0).asNumber(), args.integer(1, 0)));
        directed(library, "Number.RoundUp", Rounding.UP);
        directed(library, "Number.RoundDown", Rounding.DOWN);
        directed(library, "Number.RoundAwayFromZero", Rounding.AWAY_FROM_ZERO);
        directed(library, "Number.RoundTowardZero", Rounding.TOWARD_ZERO);
        bitwise(library, "Number.BitwiseAnd", (a, b) -> a & b);
        bitwise(library, "Number.BitwiseOr", (a, b) -> a | b);
        bitwise(library, "Number.BitwiseXor", (a, b) -> a ^ b);
        bitwise(library, "Number.BitwiseShiftLeft", (a, b) -> a << b);
        bitwise(library, "Number.BitwiseShiftRight", (a, b) -> a >> b);
        library.nullPropagating(
                "Number.BitwiseNot(number as any) as any",
                args -> NumberValue.of(~args.get(0).asLong()));
        unary(library, "Number.Acos", Math::acos);
        unary(library, "Number.Asin", Math::asin);
        unary(library, "Number.Atan", Math::atan);
        unary(library, "Number.Cos", Math::cos);
        unary(library, "Number.Cosh", Math::cosh);
        unary(library, "Number.Sin", Math::sin);
        unary(library, "Number.Sinh", Math::sinh);
        unary(library, "Number.Tan", Math::tan);
        unary(library, "Number.Tanh", Math::tanh);
        binary(
                library,
                "Number.Atan2(y as nullable number, x as nullable number) as nullable number",
                args -> NumberValue.of(Math.atan2(args.number(0), args.number(1))));
        library.function("Number.Random() as number", args -> NumberValue.of(random(args)));
        library.function(
                "Number.RandomBetween(bottom as number, top as number) as number",
                args -> NumberValue.of(args.number(0) + (args.number(1) - args.number(0)) * random(args)));
        library.nullPropagating(
                "Number.ToText(number as nullable number, optional format as nullable text, optional culture as nullable text) as nullable text",
                NumberFunctions::toText);
    }

    private static void declareArithmetic(Library library) {
        library.nullPropagating(
                "Number.Abs(number as nullable number) as nullable number",
                args -> Math.copySign(1, args.number(0)) < 0
                        ? args.get(0).asNumber().negate()
                        : args.get(0));
        unary(library, "Number.Sign", x -> Math.signum(x) + 0.0);
        unary(library, "Number.Sqrt", Math::sqrt);
        unary(library, "Number.Exp", Math::exp);
        unary(library, "Number.Ln", Math::log);
        unary(library, "Number.Log10", Math::log10);
        library.nullPropagating(
                "Number.Log(number as nullable number, optional base as nullable number) as nullable number",
                args -> NumberValue.of(args.has(1) ? log(args.number(0), args.number(1)) : Math.log(args.number(0))));
        binary(
                library,
                "Number.Power(number as nullable number, power as nullable number) as nullable number",
                args -> NumberValue.of(power(args.number(0), args.number(1))));
        binary(
                library,
                "Number.Mod(number as nullable number, divisor as nullable number, optional precision as nullable number) as nullable number",
                args -> isDecimal(args)
                        ? NumberValue.of(decimal(args, 0).remainder(decimal(args, 1)))
                        : NumberValue.of(remainder(args.number(0), args.number(1))));
        binary(
                library,
                "Number.IntegerDivide(number1 as nullable number, number2 as nullable number, optional precision as nullable number) as nullable number",
                args -> isDecimal(args)
                        ? NumberValue.of(decimal(args, 0).divideToIntegralValue(decimal(args, 1)))
                        : Rounding.TOWARD_ZERO.always(NumberValue.of(args.number(0) / args.number(1)), 0));
        library.function(
                "Number.IsNaN(number as number) as logical", args -> LogicalValue.of(Double.isNaN(args.number(0))));
        library.function(
                "Number.IsEven(number as number) as logical",
                args -> LogicalValue.of(isEven(args.get(0).asNumber())));
        library.function(
                "Number.IsOdd(number as number) as logical",
                args -> LogicalValue.of(!isEven(args.get(0).asNumber())));
        library.nullPropagating(
                "Number.Factorial(number as nullable number) as nullable number",
                args -> arrangements(args.count(0), args.count(0), true));
        binary(
                library,
                "Number.Permutations(setSize as nullable number, permutationSize as nullable number) as nullable number",
                args -> arrangements(args.count(0), args.count(1), true));
        binary(
                library,
                "Number.Combinations(setSize as nullable number, combinationSize as nullable number) as nullable number",
                args -> arrangements(args.count(0), args.count(1), false));
    }

    private static void unary(Library library, String name, DoubleUnaryOperator operator) {
        library.nullPropagating(
                name + "(number as nullable number) as nullable number",
                args -> NumberValue.of(operator.applyAsDouble(args.number(0))));
    }

    /** Dividing whole numbers is many times quicker. The result is never a negative zero. */
    private static double remainder(double number, double divisor) {
        int whole = (int) number;
        int wholeDivisor = (int) divisor;
        return whole == number && wholeDivisor == divisor && wholeDivisor != 0
                ? whole % wholeDivisor
                : number % divisor + 0.0;
    }

    /** A function that gives null if either of its first two arguments is null. */
    private static void binary(Library library, String signature, Library.Body body) {
        library.nullPropagating(signature, 2, body);
    }

    private static void bitwise(Library library, String name, LongBinaryOperator operator) {
        binary(
                library,
                name + "(number1 as nullable number, number2 as nullable number) as nullable number",
                args -> NumberValue.of(
                        operator.applyAsLong(args.get(0).asLong(), args.get(1).asLong())));
    }

    private static void directed(Library library, String name, Rounding direction) {
        library.nullPropagating(
                name + "(number as nullable number, optional digits as nullable number) as nullable number",
                args -> direction.always(args.get(0).asNumber(), args.integer(1, 0)));
    }

    private static double random(Args args) {
        args.context().sources().observeLive();
        return ThreadLocalRandom.current().nextDouble();
    }

    private static boolean isDecimal(Args args) {
        return Choices.isSecond(args.get(2), false, "Precision");
    }

    private static BigDecimal decimal(Args args, int position) {
        return args.get(position).asNumber().decimalValue();
    }

    private static double log(double number, double base) {
        return base == 1 || number != 1 && (base == 0 || Double.isInfinite(base))
                ? Double.NaN
                : Math.log(number) / Math.log(base);
    }

    private static double power(double base, double exponent) {
        if (base == 0 && exponent == 0 || Double.isNaN(base)) {
            return Double.NaN;
        }
        return base == 1 && Double.isInfinite(exponent) ? 1 : Math.pow(base, exponent);
    }

    /** The ways to choose some of a set: exact while they fit 64 bits. */
    private static Value arrangements(long size, long chosen, boolean ordered) {
        if (chosen > size) {
            throw MError.expression("Cannot choose " + chosen + " items from a set of " + size + ".");
        }
        long steps = ordered ? chosen : Math.min(chosen, size - chosen);
        BigInteger ways = BigInteger.ONE;
        for (long i = 1; i <= steps && ways.bitLength() <= Double.MAX_EXPONENT + 1; i++) {
            ways = ways.multiply(BigInteger.valueOf(size - i + 1));
            ways = ordered ? ways : ways.divide(BigInteger.valueOf(i));
        }
        return ways.bitLength() < Long.SIZE ? NumberValue.of(ways.longValue()) : NumberValue.of(ways.doubleValue());
    }

    private static Value toText(Args args) {
        NumberValue number = args.get(0).asNumber();
        Culture culture = args.culture(2);
        if (!args.has(1)) {
            return TextValue.of(NumberConversions.toText(number, culture));
        }
        BigDecimal exact = number.exact();
        return TextValue.of(
                exact == null
                        ? NumberFormatter.format(number.doubleValue(), args.text(1), culture)
                        : NumberFormatter.format(exact, args.text(1), culture));
    }

    /** A fraction is not even, so it is odd. */
    private static boolean isEven(NumberValue number) {
        return number.isLong() ? number.asLong() % 2 == 0 : number.doubleValue() % 2 == 0;
    }
}
