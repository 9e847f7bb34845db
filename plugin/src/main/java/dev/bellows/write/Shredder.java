package dev.bellows.write;

import dev.bellows.columnar.Types;
import dev.bellows.pages.ColumnChunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeConstants;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Spreads one of Spark's values over the stored columns beneath it. */
final class Shredder {
  /** Writes a value that is not null. */
  private interface Value {
    void write(SpecializedGetters holder, int position, int repetition);
  }

  /**
   * @param chunks those of all stored columns from here on, in the order of the schema
   */
  private record Target(Iterator<ColumnChunk> chunks, Calendars calendars) {}

  private final List<ColumnChunk> columns = new ArrayList<>();
  private final boolean optional;
  private final int absentLevel;
  private final Value value;

  /**
   * The stored type must be the one that Spark or Iceberg derives from it, in Parquet's standard
   * form.
   *
   * @param definition the level that says that all above this value are there
   * @param depth the lists and maps around it
   */
  private Shredder(DataType type, Type stored, int definition, int depth, Target target) {
    optional = stored.isRepetition(Type.Repetition.OPTIONAL);
    absentLevel = definition;
    int present = optional ? definition + 1 : definition;
    if (stored.isPrimitive()) {
      columns.add(target.chunks().next());
      value = primitive(type, columns.get(0), target.calendars());
    } else if (type instanceof StructType struct) {
      Shredder[] fields = parts(fieldTypes(struct), stored.asGroupType(), present, depth, target);
      Stream.of(fields).forEach(field -> columns.addAll(field.columns));
      value =
          (holder, position, repetition) ->
              writeFields(fields, holder.getStruct(position, fields.length), repetition);
    } else {
      List<DataType> types =
          type instanceof MapType map
              ? List.of(map.keyType(), map.valueType())
              : List.of(((ArrayType) type).elementType());
      Shredder[] parts =
          parts(
              types, stored.asGroupType().getType(0).asGroupType(), present + 1, depth + 1, target);
      Stream.of(parts).forEach(part -> columns.addAll(part.columns));
      value =
          type instanceof MapType
              ? (holder, position, repetition) -> {
                MapData map = holder.getMap(position);
                parts[0].writeElements(map.keyArray(), repetition, depth + 1);
                parts[1].writeElements(map.valueArray(), repetition, depth + 1);
              }
              : (holder, position, repetition) ->
                  parts[0].writeElements(holder.getArray(position), repetition, depth + 1);
    }
  }

  static Consumer<InternalRow> ofRows(
      StructType type, GroupType stored, List<ColumnChunk> chunks, Calendars calendars) {
    Shredder[] fields =
        parts(fieldTypes(type), stored, 0, 0, new Target(chunks.iterator(), calendars));
    return row -> writeFields(fields, row, 0);
  }

  static boolean supports(DataType type) {
    if (type instanceof StructType struct) {
      return !struct.isEmpty() && fieldTypes(struct).stream().allMatch(Shredder::supports);
    }
    if (type instanceof MapType map) {
      return supports(map.keyType()) && supports(map.valueType());
    }
    return type instanceof ArrayType array
        ? supports(array.elementType())
        : Types.isPlain(type) || type instanceof StringType || type instanceof AnsiIntervalType;
  }

  private static List<DataType> fieldTypes(StructType struct) {
    return Stream.of(struct.fields()).map(StructField::dataType).toList();
  }

  private static Shredder[] parts(
      List<DataType> types, GroupType stored, int definition, int depth, Target target) {
    Shredder[] parts = new Shredder[types.size()];
    Arrays.setAll(
        parts, i -> new Shredder(types.get(i), stored.getType(i), definition, depth, target));
    return parts;
  }

  private static void writeFields(Shredder[] fields, InternalRow row, int repetition) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].write(row, i, repetition);
    }
  }

  private void writeElements(ArrayData elements, int repetition, int depth) {
    if (elements.numElements() == 0) {
      writeNothing(repetition, absentLevel - 1);
    }
    for (int i = 0; i < elements.numElements(); i++) {
      write(elements, i, i == 0 ? repetition : depth);
    }
  }

  private void write(SpecializedGetters holder, int position, int repetition) {
    if (!holder.isNullAt(position)) {
      value.write(holder, position, repetition);
    } else if (optional) {
      writeNothing(repetition, absentLevel);
    } else {
      throw new IllegalArgumentException(
          "A null cannot be written where the schema forbids one, at " + columns.get(0).type());
    }
  }

  private void writeNothing(int repetition, int definition) {
    for (ColumnChunk column : columns) {
      column.addNothing(repetition, definition);
    }
  }

  private static Value primitive(DataType type, ColumnChunk column, Calendars calendars) {
    if (type instanceof DecimalType decimal) {
      return decimal(decimal.precision(), decimal.scale(), column);
    }
    if (type instanceof ByteType) {
      return (holder, i, repetition) -> column.addInt(repetition, holder.getByte(i));
    }
    if (type instanceof ShortType) {
      return (holder, i, repetition) -> column.addInt(repetition, holder.getShort(i));
    }
    if (type instanceof BinaryType) {
      return (holder, i, repetition) ->
          addText(column, repetition, UTF8String.fromBytes(holder.getBinary(i)));
    }
    if (type instanceof DateType) {
      IntUnaryOperator calendar = calendars.dates();
      return (holder, i, repetition) ->
          column.addInt(repetition, calendar.applyAsInt(holder.getInt(i)));
    }
    if (type instanceof TimestampType) {
      return timestamp(column, calendars);
    }
    return switch (column.type().getPrimitiveTypeName()) {
      case BOOLEAN ->
          (holder, i, repetition) -> column.addBoolean(repetition, holder.getBoolean(i));
      case INT32 -> (holder, i, repetition) -> column.addInt(repetition, holder.getInt(i));
      case INT64 -> (holder, i, repetition) -> column.addLong(repetition, holder.getLong(i));
      case INT96 -> timestamp(column, calendars);
      case FLOAT -> (holder, i, repetition) -> column.addFloat(repetition, holder.getFloat(i));
      case DOUBLE -> (holder, i, repetition) -> column.addDouble(repetition, holder.getDouble(i));
      case BINARY, FIXED_LEN_BYTE_ARRAY ->
          (holder, i, repetition) -> addText(column, repetition, holder.getUTF8String(i));
    };
  }

  private static Value timestamp(ColumnChunk column, Calendars calendars) {
    if (!(column.type().getLogicalTypeAnnotation()
        instanceof TimestampLogicalTypeAnnotation time)) {
      LongUnaryOperator calendar = calendars.int96Timestamps();
      return (holder, i, repetition) ->
          addInt96(column, repetition, calendar.applyAsLong(holder.getLong(i)));
    }
    LongUnaryOperator stored =
        time.getUnit() == TimeUnit.MILLIS
            ? calendars.timestamps().andThen(DateTimeUtils::microsToMillis)
            : calendars.timestamps();
    return (holder, i, repetition) ->
        column.addLong(repetition, stored.applyAsLong(holder.getLong(i)));
  }

  private static void addText(ColumnChunk column, int repetition, UTF8String text) {
    long at = column.addBytes(repetition, text.numBytes());
    text.writeToMemory(column.buffer(), Platform.BYTE_ARRAY_OFFSET + at);
  }

  private static void addInt96(ColumnChunk column, int repetition, long micros) {
    long day = DateTimeConstants.MICROS_PER_DAY;
    long julian = micros + DateTimeUtils.JULIAN_DAY_OF_EPOCH() * day;
    column.addInt96(
        repetition, julian % day * DateTimeConstants.NANOS_PER_MICROS, (int) (julian / day));
  }

  private static Value decimal(int precision, int scale, ColumnChunk column) {
    return switch (column.type().getPrimitiveTypeName()) {
      case INT32 ->
          (holder, i, repetition) ->
              column.addInt(
                  repetition, (int) holder.getDecimal(i, precision, scale).toUnscaledLong());
      case INT64 ->
          (holder, i, repetition) ->
              column.addLong(repetition, holder.getDecimal(i, precision, scale).toUnscaledLong());
      default ->
          (holder, i, repetition) ->
              column.addFixed(
                  repetition,
                  // Spark's own rows hold these very bytes.
                  holder instanceof UnsafeRow
                      ? holder.getBinary(i)
                      : holder
                          .getDecimal(i, precision, scale)
                          .toJavaBigDecimal()
                          .unscaledValue()
                          .toByteArray());
    };
  }
}
