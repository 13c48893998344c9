package io.millrace.mashup.library.type;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import java.util.Locale;

/** The library's enumerations, numeric constants and named types. */
final class Constants {
    private Constants() {}

    static void declare(Library library) {
        declareTypes(library);
        declareEnumerations(library);
        library.constant("Number.E", NumberValue.of(Math.E));
        library.constant("Number.PI", NumberValue.of(Math.PI));
        library.constant("Number.Epsilon", NumberValue.of(Double.MIN_VALUE));
        library.constant("Number.NaN", NumberValue.of(Double.NaN));
        library.constant("Number.NegativeInfinity", NumberValue.of(Double.NEGATIVE_INFINITY));
        library.constant("Number.PositiveInfinity", NumberValue.of(Double.POSITIVE_INFINITY));
    }

    private static void declareTypes(Library library) {
        for (String name : words(
                "Any None Null Logical Number Text Binary Date Time DateTime DateTimeZone Duration List Record Table Function Type")) {
            library.constant(name + ".Type", TypeValue.of(Kind.valueOf(name.toUpperCase(Locale.ROOT))));
        }
        for (String name : words("Byte Int8 Int16 Int32 Int64 Single Double Decimal Currency Percentage")) {
            namedType(library, name, TypeValue.NUMBER);
        }
        for (String name : words("Character Guid Password Uri ODataOmitValues WebMethod")) {
            namedType(library, name, TypeValue.TEXT);
        }
    }

    private static void declareEnumerations(Library library) {
        counting(library, "AccessControlKind", 0, "Deny Allow");
        counting(library, "BinaryEncoding", 0, "Base64 Hex");
        counting(library, "BinaryOccurrence", 0, "Optional Required Repeating");
        counting(library, "BufferMode", 1, "Eager Delayed");
        counting(library, "ByteOrder", 0, "LittleEndian BigEndian");
        counting(library, "Compression", -1, "None GZip Deflate Snappy Brotli LZ4 Zstandard");
        counting(library, "CsvStyle", 0, "QuoteAfterDelimiter QuoteAlways");
        counting(library, "Day", 0, "Sunday Monday Tuesday Wednesday Thursday Friday Saturday");
        counting(library, "ExtraValues", 0, "List Error Ignore");
        counting(library, "GroupKind", 0, "Local Global");
        counting(library, "JoinAlgorithm", 0, "Dynamic PairwiseHash SortMerge LeftHash RightHash LeftIndex RightIndex");
        counting(library, "JoinKind", 0, "Inner LeftOuter RightOuter FullOuter LeftAnti RightAnti LeftSemi RightSemi");
        counting(library, "JoinSide", 0, "Left Right");
        counting(library, "LimitClauseKind", 0, "None Top LimitOffset Limit AnsiSql2008");
        counting(library, "MissingField", 0, "Error Ignore UseNull");
        counting(library, "Occurrence", 0, "First Last All");
        counting(library, "Order", 0, "Ascending Descending");
        counting(library, "PercentileMode", 1, "ExcelInc ExcelExc SqlDisc SqlCont");
        counting(library, "Precision", 0, "Double Decimal");
        counting(library, "QuoteStyle", 0, "None Csv");
        counting(library, "RankKind", 0, "Competition Dense Ordinal");
        counting(library, "RelativePosition", 0, "FromStart FromEnd");
        counting(library, "RoundingMode", 0, "Up Down AwayFromZero TowardZero ToEven");
        counting(library, "SapBusinessWarehouseExecutionMode", 64, "BasXml BasXmlGzip DataStream");
        counting(library, "SapHanaDistribution", 0, "Off Connection Statement All");
        counting(
                library,
                "SapHanaRangeOperator",
                0,
                "GreaterThan LessThan GreaterThanOrEquals LessThanOrEquals Equals NotEquals Between");
        enumeration(
                library,
                "TextEncoding",
                "Utf16 Unicode BigEndianUnicode Windows Ascii Utf8",
                1200,
                1200,
                1201,
                1252,
                20127,
                65001);
        enumeration(library, "TraceLevel", "Critical Error Warning Information Verbose", 1, 2, 4, 8, 16);
        library.constant("Occurrence.Optional", NumberValue.of(0));
        library.constant("Occurrence.Required", NumberValue.of(1));
        library.constant("Occurrence.Repeating", NumberValue.of(2));
        library.constant("ODataOmitValues.Nulls", TextValue.of("nulls"));
        for (String method : words("Delete Get Head Patch Post Put")) {
            library.constant("WebMethod." + method, TextValue.of(method.toUpperCase(Locale.ROOT)));
        }
    }

    /** An enumeration whose members count up from {@code first}. */
    private static void counting(Library library, String name, int first, String members) {
        int[] values = new int[words(members).length];
        for (int i = 0; i < values.length; i++) {
            values[i] = first + i;
        }
        enumeration(library, name, members, values);
    }

    private static void enumeration(Library library, String name, String members, int... values) {
        namedType(library, name, TypeValue.NUMBER);
        String[] names = words(members);
        for (int i = 0; i < names.length; i++) {
            library.constant(name + "." + names[i], NumberValue.of(values[i]));
        }
    }

    private static void namedType(Library library, String name, TypeValue base) {
        library.constant(name + ".Type", base.named(name + ".Type"));
    }

    private static String[] words(String text) {
        return text.split(" ", 0);
    }
}
