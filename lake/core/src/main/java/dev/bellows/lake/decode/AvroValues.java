package dev.bellows.lake.decode;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.table.KafkaColumns;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Makes the reader of one Avro schema into one column type. */
record AvroValues(Decoding decoding, Allowance allowance) {
  interface Value {
    @Nullable Object read(AvroInput input) throws IOException;
  }

  Value row(Schema schema, Types.StructType columns) {
    return struct(schema, columns, KafkaColumns.NAMES, 1);
  }

  /** A branch that does not fit the column refuses only the records that take it. */
  private Value value(Schema schema, @Nullable Type type, int depth) {
    if (schema.getType() == Schema.Type.NULL) {
      return input -> null;
    }
    if (schema.isUnion()) {
      List<Value> branches =
          schema.getTypes().stream().map(branch -> value(branch, type, depth)).toList();
      return input -> branches.get(input.choice(branches.size())).read(input);
    }

    boolean isNested =
        Set.of(Schema.Type.RECORD, Schema.Type.ARRAY, Schema.Type.MAP).contains(schema.getType());
    if (isNested && depth >= decoding.maxDepth()) {
      return refusing(
          BadRecord.because("past a limit: nested more than " + decoding.maxDepth() + " deep"));
    }
    // A value that no column takes must still be read past.
    if (type == null && decoding.schemaChanges() == Decoding.SchemaChanges.IGNORE) {
      return ignored(schema, depth);
    }
    Type target = type == null ? AvroShapes.of(schema, null, depth) : type;
    if (target == null) {
      return schema.getType() == Schema.Type.RECORD
          ? struct(schema, Types.StructType.of(), Set.of(), depth + 1)
          : refusing(BadRecord.because("a collection of nothing but nulls"));
    }
    if (schema.getType() == Schema.Type.RECORD && target instanceof Types.StructType struct) {
      return struct(schema, struct, Set.of(), depth + 1);
    }
    if (schema.getType() == Schema.Type.ARRAY && target instanceof Types.ListType list) {
      return list(part(schema.getElementType(), list.fields().get(0), depth + 1));
    }
    if (schema.getType() == Schema.Type.MAP && target instanceof Types.MapType map) {
      return map(part(schema.getValueType(), map.fields().get(1), depth + 1));
    }
    return isNested ? mismatch(schema.getType().getName(), target) : converted(schema, target);
  }

  private Value ignored(Schema schema, int depth) {
    return switch (schema.getType()) {
      case RECORD -> struct(schema, Types.StructType.of(), Set.of(), depth + 1);
      case ARRAY -> list(value(schema.getElementType(), null, depth + 1));
      case MAP -> map(value(schema.getValueType(), null, depth + 1));
      default -> plain(schema);
    };
  }

  private Value struct(Schema record, Types.StructType type, Set<String> reserved, int depth) {
    FieldIndex index = new FieldIndex(type, reserved);
    List<Schema.Field> fields = record.getFields();
    int[] positions = fields.stream().mapToInt(field -> index.positionOf(field.name())).toArray();
    Value[] values = new Value[positions.length];
    Arrays.setAll(
        values,
        i ->
            value(
                fields.get(i).schema(),
                positions[i] == FieldIndex.ABSENT ? null : type.fields().get(positions[i]).type(),
                depth));
    boolean ignoresUnknown = decoding.schemaChanges() == Decoding.SchemaChanges.IGNORE;
    return input -> {
      Row row = index.newRow();
      allowance.spend(row.size());
      for (int i = 0; i < values.length; i++) {
        try {
          Object value = values[i].read(input);
          if (positions[i] != FieldIndex.ABSENT) {
            index.put(row, positions[i], value);
          } else if (value != null && !ignoresUnknown) {
            throw BadRecord.misfit("the table has no such column");
          }
        } catch (BadRecord e) {
          throw e.within(fields.get(i).name());
        }
      }
      return index.complete(row);
    };
  }

  private Value part(Schema schema, Types.NestedField field, int depth) {
    Value value = value(schema, field.type(), depth);
    return field.isOptional()
        ? value
        : input ->
            Optional.ofNullable(value.read(input))
                .orElseThrow(() -> BadRecord.because("the table requires a value"));
  }

  private static Value list(Value element) {
    return input -> {
      List<@Nullable Object> list = new ArrayList<>();
      for (long left = input.block(); left > 0; left = left > 1 ? left - 1 : input.block()) {
        list.add(element.read(input));
      }
      return list;
    };
  }

  private static Value map(Value value) {
    return input -> {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      for (long left = input.block(); left > 0; left = left > 1 ? left - 1 : input.block()) {
        Scalars.putOnce(map, input.text(), value.read(input));
      }
      return map;
    };
  }

  private static Value converted(Schema schema, Type target) {
    Type own = AvroShapes.primitive(schema);
    Value plain = plain(schema);
    boolean isWhole = own instanceof Types.IntegerType || own instanceof Types.LongType;
    TimeUnit unit =
        schema.getLogicalType() != null && schema.getLogicalType().getName().endsWith("micros")
            ? TimeUnit.MICROSECONDS
            : TimeUnit.MILLISECONDS;
    if (target instanceof Types.TimestampType && (isWhole || own instanceof Types.TimestampType)) {
      return then(plain, Number.class, count -> Times.micros(count.longValue(), unit));
    }
    if (target instanceof Types.DoubleType && (isWhole || own instanceof Types.FloatType)) {
      return then(plain, Number.class, Number::doubleValue);
    }
    if (target instanceof Types.FixedType && own instanceof Types.BinaryType) {
      return then(plain, ByteBuffer.class, bytes -> Scalars.binary(bytes, target));
    }
    if (target instanceof Types.UUIDType && own instanceof Types.StringType) {
      return then(plain, String.class, Scalars::uuid);
    }
    if (!Shapes.widens(own, target)) {
      return mismatch(own, target);
    }
    return switch (target.typeId()) {
      case LONG -> then(plain, Number.class, Number::longValue);
      case DATE -> then(plain, Number.class, count -> Times.days(count.longValue()));
      case TIME ->
          then(
              plain,
              Number.class,
              count ->
                  DateTimeUtil.microsFromTime(
                      LocalTime.ofNanoOfDay(unit.toNanos(count.longValue()))));
      case DECIMAL ->
          then(
              plain,
              ByteBuffer.class,
              digits -> Scalars.decimal(decimal(digits, schema), (Types.DecimalType) target));
      default -> plain;
    };
  }

  private static BigDecimal decimal(ByteBuffer digits, Schema schema) {
    BigInteger unscaled = new BigInteger(ByteBuffers.toByteArray(digits));
    if (unscaled.bitLength() >= 2 * Long.SIZE) {
      throw BadRecord.because("a decimal has over 38 digits");
    }
    return new BigDecimal(unscaled, ((LogicalTypes.Decimal) schema.getLogicalType()).getScale());
  }

  private static Value plain(Schema schema) {
    return switch (schema.getType()) {
      case BOOLEAN -> input -> input.decoder().readBoolean();
      case INT -> input -> input.decoder().readInt();
      case LONG -> input -> input.decoder().readLong();
      case FLOAT -> input -> input.decoder().readFloat();
      case DOUBLE -> input -> input.decoder().readDouble();
      case STRING -> AvroInput::text;
      case ENUM ->
          input -> schema.getEnumSymbols().get(input.choice(schema.getEnumSymbols().size()));
      case FIXED -> input -> ByteBuffer.wrap(input.bytes(schema.getFixedSize()));
      default -> input -> ByteBuffer.wrap(input.bytes());
    };
  }

  private static <T> Value then(Value plain, Class<T> type, Function<T, Object> conversion) {
    return input -> {
      try {
        return conversion.apply(type.cast(plain.read(input)));
      } catch (DateTimeException | IllegalArgumentException e) {
        throw BadRecord.because(IngestException.rootMessage(e));
      }
    };
  }

  private static Value mismatch(Object found, Type target) {
    return refusing(BadRecord.misfit("expected " + target + ", found " + found));
  }

  private static Value refusing(BadRecord reason) {
    return input -> {
      throw reason;
    };
  }
}
