package io.millrace.mashup.library.convert;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.culture.DurationText;
import io.millrace.mashup.culture.ParsedMoment;
import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.time.Duration;

/** The From functions, which convert as a column's type does. */
public final class ConversionFunctions implements Library.Family {

    @Override
    public void declare(Library library) {
        Guids.declare(library);
        from(library, "Text.From(value as any, optional culture as nullable text) as nullable text", TypeValue.TEXT);
        number(library, "Number.From(value as any, optional culture as nullable text) as nullable number");
        number(library, "Number.FromText(text as nullable text, optional culture as nullable text) as nullable number");
        number(library, "Double.From(value as any, optional culture as nullable text) as nullable number");
        number(library, "Percentage.From(value as any, optional culture as nullable text) as nullable number");
        number(library, "Single.From(value as any, optional culture as nullable text) as nullable number");
        number(library, "Decimal.From(value as any, optional culture as nullable text) as nullable number");
        from(
                library,
                "Date.From(value as any, optional culture as nullable text) as nullable date",
                TypeValue.of(Kind.DATE));
        from(
                library,
                "Time.From(value as any, optional culture as nullable text) as nullable time",
                TypeValue.of(Kind.TIME));
        from(
                library,
                "DateTime.From(value as any, optional culture as nullable text) as nullable datetime",
                TypeValue.of(Kind.DATETIME));
        from(
                library,
                "DateTimeZone.From(value as any, optional culture as nullable text) as nullable datetimezone",
                TypeValue.of(Kind.DATETIMEZONE));
        number(
                library,
                "Byte.From(value as any, optional culture as nullable text, optional roundingMode as nullable number) as nullable Byte.Type");
        number(
                library,
                "Int8.From(value as any, optional culture as nullable text, optional roundingMode as nullable number) as nullable Int8.Type");
        number(
                library,
                "Int16.From(value as any, optional culture as nullable text, optional roundingMode as nullable number) as nullable Int16.Type");
        number(
                library,
                "Int32.From(value as any, optional culture as nullable text, optional roundingMode as nullable number) as nullable Int32.Type");
        number(
                library,
                "Int64.From(value as any, optional culture as nullable text, optional roundingMode as nullable number) as nullable Int64.Type");
        number(
                library,
                "Currency.From(value as any, optional culture as nullable text, optional roundingMode as nullable number) as nullable Currency.Type");
        library.nullPropagating(
                "Logical.From(value as any) as nullable logical", args -> Conversions.toLogical(args.get(0)));
        library.nullPropagating(
                "Logical.FromText(text as nullable text) as nullable logical",
                args -> Conversions.toLogical(args.get(0)));
        library.nullPropagating(
                "Logical.ToText(logicalValue as nullable logical) as nullable text",
                args -> TextValue.of(Boolean.toString(args.get(0).asLogical())));
        library.nullPropagating(
                "Value.FromText(text as any, optional culture as nullable text) as any", ConversionFunctions::guess);
        library.function(
                "Text.InferNumberType(text as text, optional culture as nullable text) as type",
                ConversionFunctions::inferNumberType);
        library.computed(
                "Culture.Current", context -> TextValue.of(context.culture().name()));
    }

    private static void from(Library library, String signature, TypeValue type) {
        library.nullPropagating(
                signature,
                args -> Conversions.to(type, args.culture(1), args.context().observedClock())
                        .apply(args.get(0)));
    }

    private static void number(Library library, String signature) {
        String type = signature.substring(0, signature.indexOf('.')) + ".Type";
        boolean narrows = !type.equals("Number.Type");
        library.nullPropagating(signature, args -> {
            NumberConversions conversions =
                    new NumberConversions(args.culture(1), args.context().zone());
            return narrows
                    ? conversions
                            .to(type, args.values().length > 2 ? Rounding.of(args.get(2)) : Rounding.TO_EVEN)
                            .apply(args.get(0))
                    : conversions.toNumber(args.get(0));
        });
    }

    private static Value guess(Args args) {
        String text = args.text(0);
        Culture culture = args.culture(1);
        if (text.isEmpty() || text.equals("null")) {
            return Value.NULL;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Conversions.toLogical(args.get(0));
        }
        NumberValue number = NumberConversions.parse(text, culture);
        if (number != null) {
            return number;
        }
        TemporalConversions temporal =
                new TemporalConversions(culture, args.context().observedClock());
        ParsedMoment moment = temporal.parse(text);
        if (moment != null && moment.date() != null) {
            return moment.offset() != null
                    ? temporal.toDateTimeZone(args.get(0))
                    : moment.time() == null ? temporal.toDate(args.get(0)) : temporal.toDateTime(args.get(0));
        }
        if (moment != null && moment.time() != null && moment.offset() == null) {
            return TimeValue.of(moment.time());
        }
        Duration duration = DurationText.parse(text);
        return duration == null ? args.get(0) : DurationValue.of(duration);
    }

    private static Value inferNumberType(Args args) {
        String text = args.text(0);
        Culture culture = args.culture(1);
        NumberValue number = NumberConversions.parse(text, culture);
        if (number == null) {
            throw NumberConversions.notANumber(args.get(0), culture);
        }
        if (text.contains("%")) {
            return TypeValue.NUMBER.named("Percentage.Type");
        }
        if (text.contains(culture.currencySymbol())) {
            return TypeValue.CURRENCY;
        }
        boolean whole = number.isLong() && text.indexOf(culture.decimalSeparator()) < 0;
        return whole ? TypeValue.INT64 : TypeValue.NUMBER.named("Double.Type");
    }
}
