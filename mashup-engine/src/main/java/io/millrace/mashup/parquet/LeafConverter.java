package io.millrace.mashup.parquet;

import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.time.DateTimeException;
import java.util.function.Consumer;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Turns one column's physical values into cells. A dictionary's entries are decoded once and shared. */
final class LeafConverter extends PrimitiveConverter {
    private final PrimitiveType primitive;
    private final LeafType leaf;
    private final Consumer<Lazy> target;
    private Lazy[] entries = new Lazy[0];

    LeafConverter(PrimitiveType primitive, LeafType leaf, Consumer<Lazy> target) {
        this.primitive = primitive;
        this.leaf = leaf;
        this.target = target;
    }

    @Override
    public boolean hasDictionarySupport() {
        return true;
    }

    @Override
    public void setDictionary(Dictionary dictionary) {
        entries = new Lazy[dictionary.getMaxId() + 1];
        for (int id = 0; id < entries.length; id++) {
            entries[id] = switch (primitive.getPrimitiveTypeName()) {
                case BOOLEAN -> LogicalValue.of(dictionary.decodeToBoolean(id));
                case INT32 -> whole(dictionary.decodeToInt(id));
                case INT64 -> whole(dictionary.decodeToLong(id));
                case FLOAT -> NumberValue.of((double) dictionary.decodeToFloat(id));
                case DOUBLE -> NumberValue.of(dictionary.decodeToDouble(id));
                case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> bytes(dictionary.decodeToBinary(id));
            };
        }
    }

    @Override
    public void addValueFromDictionary(int id) {
        target.accept(entries[id]);
    }

    @Override
    public void addBinary(Binary value) {
        target.accept(bytes(value));
    }

    @Override
    public void addBoolean(boolean value) {
        target.accept(LogicalValue.of(value));
    }

    @Override
    public void addDouble(double value) {
        target.accept(NumberValue.of(value));
    }

    @Override
    public void addFloat(float value) {
        addDouble(value);
    }

    @Override
    public void addInt(int value) {
        addLong(value);
    }

    @Override
    public void addLong(long value) {
        target.accept(whole(value));
    }

    Lazy entry(int id) {
        return entries[id];
    }

    /** Whether each value is a signed 64-bit number, and means just that. */
    boolean holdsLongs() {
        return leaf.exact() == ColumnType.INT64 && primitive.getPrimitiveTypeName() == PrimitiveTypeName.INT64;
    }

    Lazy whole(long value) {
        try {
            return leaf.ofWhole().apply(value);
        } catch (MError | DateTimeException e) {
            return outOfRange(e);
        }
    }

    Lazy bytes(Binary value) {
        try {
            return leaf.ofBytes().apply(value);
        } catch (MError | DateTimeException e) {
            return outOfRange(e);
        }
    }

    private Lazy outOfRange(RuntimeException cause) {
        return Lazy.failed(MError.dataFormat(
                "The Parquet column '" + primitive.getName() + "' holds a value that M cannot: " + cause.getMessage(),
                Value.NULL));
    }
}
