package dev.bellows.lake.decode;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one Avro schema straight into rows. Where the schema and the table differ,
 * it reads {@link Values} and lets the column fit them.
 */
final class AvroDecoder implements Decoder {
  private static final int LONGEST_DECIMAL_BYTES = 16;

  private interface Reader {
    @Nullable Object read(AvroInput input) throws IOException;
  }

  private final Misfits misfits;
  private final int maxDepth;
  private final AvroValues values;
  private final Shape shape;
  private final Reader root;

  private AvroDecoder(
      Schema schema, Shape shape, StructColumn table, Misfits misfits, int maxDepth) {
    this.shape = shape;
    this.misfits = misfits;
    this.maxDepth = maxDepth;
    values = new AvroValues(misfits, maxDepth);
    root =
        schema.getType() == Schema.Type.RECORD
            ? reader(schema, table, 0)
            : input -> Roots.fit(values.read(schema, input, 0), table, misfits);
  }

  static Source of(Schema schema) {
    Shape shape = new Shape(AvroShapes.ofRoot(schema), true);
    return (table, misfits, maxDepth) -> new AvroDecoder(schema, shape, table, misfits, maxDepth);
  }

  /**
   * Names and defaults play no part in reading a record by its own schema, and registries hold many
   * that are invalid.
   */
  static Schema.Parser parser() {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
  }

  @Override
  public Row decode(byte[] bytes, int start) {
    try {
      AvroInput input = new AvroInput(bytes, start);
      Row row = (Row) requireNonNull(root.read(input));
      if (!input.decoder().isEnd()) {
        throw new IOException("more follows the record");
      }
      return row;
    } catch (IOException | AvroRuntimeException e) {
      throw BadRecord.because(
          "not Avro of this schema: "
              + (e instanceof EOFException ? "it ends too soon" : e.toString()));
    }
  }

  @Override
  public Shape lastShape() {
    return shape;
  }

  private Reader reader(Schema schema, Column column, int depth) {
    boolean mayNest = depth < maxDepth;
    Reader direct =
        switch (schema.getType()) {
          case NULL -> input -> null;
          case UNION -> AvroShapes.isTagged(schema) ? null : union(schema, column, depth);
          case RECORD ->
              mayNest && column instanceof StructColumn struct
                  ? struct(schema, struct, depth + 1)
                  : null;
          case ARRAY ->
              mayNest && isCollection(column, Type.TypeID.LIST)
                  ? list(schema.getElementType(), (CollectionColumn) column, depth + 1)
                  : null;
          case MAP ->
              mayNest && isCollection(column, Type.TypeID.MAP)
                  ? map(schema.getValueType(), (CollectionColumn) column, depth + 1)
                  : null;
          default -> primitive(schema, column);
        };
    return direct != null
        ? direct
        : input -> {
          Object value = values.read(schema, input, depth);
          return value == null ? null : column.fit(value, misfits);
        };
  }

  private static boolean isCollection(Column column, Type.TypeID kind) {
    return column.kind == kind && !((CollectionColumn) column).isBlank;
  }

  private Reader union(Schema union, Column column, int depth) {
    Reader[] branches =
        union.getTypes().stream().map(type -> reader(type, column, depth)).toArray(Reader[]::new);
    return input -> branches[input.choice(branches.length)].read(input);
  }

  /** Null if two fields ask for one column. */
  private @Nullable Reader struct(Schema record, StructColumn struct, int depth) {
    List<Schema.Field> fields = record.getFields();
    int[] positions = fields.stream().mapToInt(field -> struct.positionOf(field.name())).toArray();
    int[] known = IntStream.of(positions).filter(each -> each != StructColumn.ABSENT).toArray();
    if (IntStream.of(known).distinct().count() < known.length) {
      return null;
    }
    Reader[] readers = new Reader[positions.length];
    Arrays.setAll(
        readers,
        i ->
            positions[i] == StructColumn.ABSENT
                ? input -> values.read(fields.get(i).schema(), input, depth)
                : reader(fields.get(i).schema(), struct.columns[positions[i]], depth));
    return input -> {
      Row row = struct.newRow(misfits);
      for (int i = 0; i < readers.length; i++) {
        int since = misfits.count();
        Object value = readers[i].read(input);
        if (positions[i] == StructColumn.ABSENT) {
          struct.lack(fields.get(i).name(), value, misfits);
        } else {
          row.set(positions[i], value);
          misfits.inField(since, struct.names[positions[i]]);
        }
      }
      return struct.complete(row);
    };
  }

  private Reader list(Schema items, CollectionColumn column, int depth) {
    Reader item = reader(items, column.item, depth);
    return input -> {
      List<@Nullable Object> list = new ArrayList<>();
      for (long left = input.block(); left > 0; left = input.next(left)) {
        int since = misfits.count();
        column.add(list, item.read(input), since, misfits);
      }
      return list;
    };
  }

  private Reader map(Schema items, CollectionColumn column, int depth) {
    Reader item = reader(items, column.item, depth);
    return input -> {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      for (long left = input.block(); left > 0; left = input.next(left)) {
        String key = input.text();
        int since = misfits.count();
        if (CollectionColumn.isFree(map, key)) {
          column.putFitted(map, key, item.read(input), since, misfits);
        } else {
          column.put(map, key, values.read(items, input, depth), misfits);
        }
      }
      return map;
    };
  }

  /** Null unless the column is of the schema's own type, or one that Iceberg widens it to. */
  private @Nullable Reader primitive(Schema schema, Column column) {
    TimeKind time = AvroShapes.timeKind(schema);
    if (time != null && column.kind == time.type().typeId()) {
      return time(time, column);
    }
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return column.type instanceof Types.DecimalType type
          ? input -> decimal(schema, decimal.getScale(), type, column, input)
          : null;
    }
    Schema.Type own = schema.getType();
    return switch (column.kind) {
      case BOOLEAN -> own == Schema.Type.BOOLEAN ? input -> input.decoder().readBoolean() : null;
      case INTEGER -> own == Schema.Type.INT ? input -> input.decoder().readInt() : null;
      case LONG ->
          own == Schema.Type.INT || own == Schema.Type.LONG
              ? input -> input.decoder().readLong()
              : null;
      case FLOAT -> own == Schema.Type.FLOAT ? input -> input.decoder().readFloat() : null;
      case DOUBLE -> own == Schema.Type.DOUBLE ? input -> input.decoder().readDouble() : null;
      case STRING ->
          own == Schema.Type.STRING
              ? AvroInput::text
              : own == Schema.Type.ENUM ? input -> AvroValues.symbol(schema, input) : null;
      case BINARY ->
          own == Schema.Type.BYTES || own == Schema.Type.FIXED
              ? input -> AvroValues.bytes(schema, input)
              : null;
      default -> null;
    };
  }

  private @Nullable Reader time(TimeKind time, Column column) {
    TimeUnit unit = time.unit();
    if (unit == TimeUnit.NANOSECONDS) {
      return null;
    }
    return input -> {
      long count = input.decoder().readLong();
      boolean fits =
          column.kind == Type.TypeID.TIME
              ? count >= 0 && unit.toDays(count) == 0
              : Times.isInRange(unit.toSeconds(count));
      if (!fits) {
        return column.fit(time.value(count), misfits);
      }
      return unit == TimeUnit.DAYS ? (Object) (int) count : (Object) unit.toMicros(count);
    };
  }

  private @Nullable Object decimal(
      Schema schema, int scale, Types.DecimalType type, Column column, AvroInput input)
      throws IOException {
    ByteBuffer digits = AvroValues.bytes(schema, input);
    BigDecimal fitted =
        digits.hasRemaining() && digits.remaining() <= LONGEST_DECIMAL_BYTES
            ? Numbers.decimal(
                new BigDecimal(new BigInteger(ByteBuffers.toByteArray(digits)), scale), type)
            : null;
    return fitted != null ? fitted : column.fit(AvroValues.ofBytes(schema, digits), misfits);
  }
}
