package io.millrace.mashup.library.binary;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.convert.BinaryText;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Memory;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** The Binary family. */
public final class BinaryFunctions implements Library.Family {

    @Override
    public void declare(Library library) {
        BinaryFormatFunctions.declare(library);
        BinaryView.declare(library);
        library.nullPropagating(
                "#binary(value as any) as any",
                args -> args.get(0) instanceof ListValue list
                        ? fromList(list)
                        : BinaryText.toBinary(args.get(0), Value.NULL));
        library.nullPropagating(
                "Binary.From(value as any, optional encoding as nullable number) as nullable binary",
                args -> BinaryText.toBinary(args.get(0), args.get(1)));
        library.nullPropagating(
                "Binary.FromText(text as nullable text, optional encoding as nullable number) as nullable binary",
                args -> BinaryText.toBinary(args.get(0), args.get(1)));
        library.nullPropagating(
                "Binary.ToText(binary as nullable binary, optional encoding as nullable number) as nullable text",
                args -> TextValue.of(BinaryText.toText(args.binary(0), args.get(1))));
        library.function("Binary.FromList(list as list) as binary", args -> fromList(args.list(0)));
        library.function("Binary.ToList(binary as binary) as list", args -> {
            byte[] bytes = args.binary(0).bytes();
            return ListValue.indexed(bytes.length, i -> NumberValue.of(bytes[(int) i] & 0xFF));
        });
        library.nullPropagating(
                "Binary.Buffer(binary as nullable binary) as nullable binary",
                args -> BinaryValue.of(args.binary(0).bytes()));
        library.nullPropagating(
                "Binary.Length(binary as nullable binary) as nullable number",
                args -> NumberValue.of(args.binary(0).length()));
        library.nullPropagating(
                "Binary.ApproximateLength(binary as nullable binary) as nullable number",
                args -> NumberValue.of(args.binary(0).length()));
        library.function("Binary.Combine(binaries as list) as binary", args -> {
            // A buffer that grows would need three times the room.
            List<byte[]> parts = args.list(0)
                    .cursor()
                    .map(part -> part.force().asBinary().bytes())
                    .toList();
            long size = parts.stream().mapToLong(part -> part.length).sum();
            if (size >= Integer.MAX_VALUE) {
                throw Memory.exhausted();
            }
            ByteBuffer all = ByteBuffer.allocate((int) size);
            parts.forEach(all::put);
            return BinaryValue.of(all.array());
        });
        library.function(
                "Binary.Range(binary as binary, offset as number, optional count as nullable number) as binary",
                args -> range(args.binary(0), args.count(1), args.has(2) ? args.count(2) : Long.MAX_VALUE));
        library.function("Binary.Split(binary as binary, pageSize as number) as list", BinaryFunctions::split);
        library.nullPropagating(
                "Binary.Compress(binary as nullable binary, compressionType as number) as nullable binary",
                args -> Compression.compress(args.binary(0), args.integer(1)));
        library.nullPropagating(
                "Binary.Decompress(binary as nullable binary, compressionType as number) as nullable binary",
                args -> Compression.decompress(args.binary(0), args.integer(1)));
    }

    private static Value fromList(ListValue list) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        list.cursor().map(Lazy::force).forEach(item -> {
            if (item.asLong() < 0 || item.asLong() > 255) {
                throw MError.expression("A byte is a number from 0 to 255.", item);
            }
            bytes.write(item.asInt());
        });
        return BinaryValue.of(bytes.toByteArray());
    }

    private static Value range(BinaryValue binary, long offset, long count) {
        try (InputStream in = binary.open()) {
            in.skipNBytes(offset);
            return BinaryValue.of(in.readNBytes((int) Math.min(count, Integer.MAX_VALUE)));
        } catch (EOFException e) {
            return BinaryValue.of(new byte[0]);
        } catch (IOException e) {
            throw binary.unreadable(e);
        }
    }

    private static Value split(Args args) {
        int size = args.integer(1);
        if (size < 1) {
            throw MError.expression("The page size must be at least 1.", args.get(1));
        }
        byte[] bytes = args.binary(0).bytes();
        return ListValue.indexed(
                (bytes.length + size - 1L) / size,
                page -> BinaryValue.of(
                        Arrays.copyOfRange(bytes, (int) page * size, (int) Math.min((page + 1) * size, bytes.length))));
    }
}
