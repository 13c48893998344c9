package io.millrace.mashup.parquet;

import io.millrace.mashup.culture.DurationText;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * What a primitive Parquet type means in M.
 *
 * @param exact the stored type that holds the very same values, if there is one
 * @param ofWhole decodes the 32 and 64 bit physical types
 * @param ofBytes decodes the binary physical types
 */
record LeafType(
        TypeValue type, @Nullable ColumnType exact, LongFunction<Value> ofWhole, Function<Binary, Value> ofBytes) {
    private static final long NANOS_PER_SECOND = 1_000_000_000L;
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

    static LeafType of(PrimitiveType primitive) {
        LogicalTypeAnnotation logical = primitive.getLogicalTypeAnnotation();
        PrimitiveTypeName physical = primitive.getPrimitiveTypeName();
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return decimal(decimal.getPrecision(), decimal.getScale());
        }
        if (logical instanceof DateLogicalTypeAnnotation) {
            return whole(TypeValue.of(Kind.DATE), ColumnType.DATE, day -> DateValue.of(LocalDate.ofEpochDay(day)));
        }
        if (logical instanceof TimeLogicalTypeAnnotation time) {
            long nanos = NANOS_PER_SECOND / perSecond(time.getUnit());
            boolean exact = time.getUnit() != TimeUnit.NANOS && !time.isAdjustedToUTC();
            return whole(
                    TypeValue.of(Kind.TIME),
                    exact ? ColumnType.TIME : null,
                    count -> TimeValue.of(LocalTime.ofNanoOfDay(count * nanos)));
        }
        if (logical instanceof TimestampLogicalTypeAnnotation stamp) {
            return timestamp(stamp);
        }
        if (logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
            long mask = physical == PrimitiveTypeName.INT32 ? 0xFFFF_FFFFL : -1;
            return mask == -1
                    ? whole(TypeValue.NUMBER, null, n -> NumberValue.of(new BigDecimal(Long.toUnsignedString(n))))
                    : whole(TypeValue.INT64, ColumnType.INT64, n -> NumberValue.of(n & mask));
        }
        if (logical instanceof StringLogicalTypeAnnotation) {
            return bytes(TypeValue.TEXT, ColumnType.TEXT, LeafType::text);
        }
        if (logical instanceof EnumLogicalTypeAnnotation || logical instanceof JsonLogicalTypeAnnotation) {
            return bytes(TypeValue.TEXT, null, LeafType::text);
        }
        if (logical instanceof UUIDLogicalTypeAnnotation) {
            return bytes(TypeValue.TEXT, null, LeafType::uuid);
        }
        if (logical instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation) {
            return bytes(TypeValue.NUMBER, null, LeafType::halfFloat);
        }
        return switch (physical) {
            case BOOLEAN -> whole(TypeValue.LOGICAL, ColumnType.BOOLEAN, NumberValue::of);
            case INT32, INT64 ->
                whole(
                        TypeValue.INT64,
                        logical == null || logical instanceof IntLogicalTypeAnnotation ? ColumnType.INT64 : null,
                        NumberValue::of);
            case FLOAT, DOUBLE -> whole(TypeValue.NUMBER, ColumnType.DOUBLE, NumberValue::of);
            case INT96 -> bytes(TypeValue.of(Kind.DATETIME), null, LeafType::legacyTimestamp);
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                bytes(TypeValue.of(Kind.BINARY), null, binary -> BinaryValue.of(binary.getBytes()));
        };
    }

    /** Text in which Millrace keeps a datetimezone. */
    static LeafType zonedText() {
        return bytes(
                TypeValue.of(Kind.DATETIMEZONE),
                ColumnType.DATETIMEZONE,
                binary -> DateTimeZoneValue.of(OffsetDateTime.parse(binary.toStringUsingUTF8())));
    }

    /** Text in which Millrace keeps a duration. Storage format 1 also put other text in such a column. */
    static LeafType durationText() {
        return bytes(TypeValue.of(Kind.DURATION), ColumnType.DURATION, binary -> {
            Duration duration = DurationText.parse(binary.toStringUsingUTF8());
            return duration == null ? text(binary) : DurationValue.of(duration);
        });
    }

    private static LeafType whole(TypeValue type, @Nullable ColumnType exact, LongFunction<Value> decode) {
        return new LeafType(type, exact, decode, LeafType::text);
    }

    private static LeafType bytes(TypeValue type, @Nullable ColumnType exact, Function<Binary, Value> decode) {
        return new LeafType(type, exact, NumberValue::of, decode);
    }

    /** IEEE 754's binary16, with its low byte first. Java has a conversion only from version 20. */
    private static Value halfFloat(Binary binary) {
        int bits = binary.get2BytesLittleEndian() & 0xFFFF;
        int exponent = bits >> 10 & 0x1F;
        int fraction = bits & 0x3FF;
        double size = switch (exponent) {
            case 0 -> Math.scalb((double) fraction, -24);
            case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
            default -> Math.scalb((double) (fraction | 0x400), exponent - 25);
        };
        return NumberValue.of(bits >= 0x8000 ? -size : size);
    }

    private static LeafType decimal(int precision, int scale) {
        boolean currency = scale <= 4 && precision - scale <= 15;
        return new LeafType(
                currency ? TypeValue.CURRENCY : TypeValue.NUMBER.named("Decimal.Type"),
                currency ? ColumnType.DECIMAL : null,
                unscaled -> NumberValue.of(BigDecimal.valueOf(unscaled, scale)),
                binary -> NumberValue.of(new BigDecimal(new BigInteger(binary.getBytesUnsafe()), scale)));
    }

    private static LeafType timestamp(TimestampLogicalTypeAnnotation stamp) {
        long perSecond = perSecond(stamp.getUnit());
        boolean exact = stamp.getUnit() != TimeUnit.NANOS && !stamp.isAdjustedToUTC();
        return whole(
                TypeValue.of(Kind.DATETIME),
                exact ? ColumnType.DATETIME : null,
                stamp.getUnit() == TimeUnit.MICROS
                        ? DateTimeValue::ofEpochMicros
                        : count -> DateTimeValue.of(LocalDateTime.ofEpochSecond(
                                Math.floorDiv(count, perSecond),
                                (int) (Math.floorMod(count, perSecond) * (NANOS_PER_SECOND / perSecond)),
                                ZoneOffset.UTC)));
    }

    private static long perSecond(TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> 1000;
            case MICROS -> 1_000_000;
            case NANOS -> NANOS_PER_SECOND;
        };
    }

    private static Value text(Binary binary) {
        return TextValue.of(binary.toStringUsingUTF8());
    }

    private static Value uuid(Binary binary) {
        ByteBuffer bytes = ByteBuffer.wrap(binary.getBytes());
        return TextValue.of(new UUID(bytes.getLong(), bytes.getLong()).toString());
    }

    private static Value legacyTimestamp(Binary binary) {
        ByteBuffer bytes = ByteBuffer.wrap(binary.getBytes()).order(ByteOrder.LITTLE_ENDIAN);
        long nanos = bytes.getLong();
        LocalDate day = LocalDate.ofEpochDay(bytes.getInt() - JULIAN_DAY_OF_EPOCH);
        return DateTimeValue.of(day.atStartOfDay().plusNanos(nanos));
    }
}
