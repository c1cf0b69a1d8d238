package dev.millrace.driver.h2.value;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.planner.type.OpaqueValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h2.engine.CastDataProvider;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.db.ValueDataType;
import org.h2.value.ExtTypeInfoEnum;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueArray;
import org.h2.value.ValueCollectionBase;
import org.h2.value.ValueEnum;
import org.h2.value.ValueEnumBase;
import org.h2.value.ValueRow;
import org.h2.value.ValueVarchar;

/**
 * Writes H2's values in H2's own storage format. That format leaves the labels of an ENUM and the type of an array's
 * elements to the column, so those stay here, and the bytes refer to them by number.
 */
public final class OpaqueCodec implements OpaqueValue.Codec {
    private static final int HEADER_BYTES = 32;

    private final CastDataProvider session;
    private final ValueDataType scalars;
    private final List<TypeInfo> types = new ArrayList<>();
    private final Map<TypeInfo, Integer> numbers = new HashMap<>();

    public OpaqueCodec(SessionLocal session) {
        this.scalars = new ValueDataType(session.getDatabase(), null);
        this.session = session;
    }

    @Override
    public byte[] encode(OpaqueValue opaque) {
        Value value = H2Values.unwrap(opaque);
        // A buffer that is too small grows by a megabyte at least.
        WriteBuffer output = new WriteBuffer(Reservation.grownCapacity(0, HEADER_BYTES + 2L * value.getMemory()));
        write(value, output);
        ByteBuffer written = output.getBuffer().flip();
        byte[] bytes = new byte[written.remaining()];
        written.get(bytes);
        return bytes;
    }

    @Override
    public OpaqueValue decode(byte[] bytes) {
        return H2Values.wrap(read(ByteBuffer.wrap(bytes)));
    }

    private void write(Value value, WriteBuffer output) {
        output.put((byte) value.getValueType());
        if (value instanceof ValueCollectionBase collection) {
            if (value instanceof ValueArray array) {
                output.putVarInt(numberOf(array.getComponentType()));
            }
            output.putVarInt(collection.getList().length);
            for (Value element : collection.getList()) {
                write(element, output);
            }
        } else if (value instanceof ValueEnumBase) {
            output.putVarInt(value instanceof ValueEnum ? numberOf(value.getType()) : -1)
                    .putVarInt(value.getInt());
            scalars.write(output, ValueVarchar.get(value.getString()));
        } else {
            scalars.write(output, value);
        }
    }

    private Value read(ByteBuffer input) {
        return switch (input.get()) {
            case Value.ARRAY -> ValueArray.get(type(DataUtils.readVarInt(input)), readElements(input), session);
            case Value.ROW -> ValueRow.get(readElements(input));
            case Value.ENUM -> readEnum(input);
            default -> scalars.read(input);
        };
    }

    private Value[] readElements(ByteBuffer input) {
        Value[] elements = new Value[DataUtils.readVarInt(input)];
        Arrays.setAll(elements, index -> read(input));
        return elements;
    }

    private Value readEnum(ByteBuffer input) {
        int type = DataUtils.readVarInt(input);
        int ordinal = DataUtils.readVarInt(input);
        String label = scalars.read(input).getString();
        return type < 0
                ? ValueEnumBase.get(label, ordinal)
                : ((ExtTypeInfoEnum) type(type).getExtTypeInfo()).getValue(ordinal, session);
    }

    private synchronized int numberOf(TypeInfo type) {
        return numbers.computeIfAbsent(type, added -> {
            types.add(added);
            return types.size() - 1;
        });
    }

    private synchronized TypeInfo type(int number) {
        return types.get(number);
    }
}
