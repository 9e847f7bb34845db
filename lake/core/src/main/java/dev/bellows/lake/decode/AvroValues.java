package dev.bellows.lake.decode;

import dev.bellows.lake.schema.Names;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads Avro as {@link Values}. */
final class AvroValues {
  /** The names of a union's branches, by position and folded. Both are empty if it has no tags. */
  private record Tags(List<String> names, Set<String> folded) {}

  private final Misfits misfits;
  private final int maxDepth;
  private final IdentityHashMap<Schema, Tags> tags = new IdentityHashMap<>();

  AvroValues(Misfits misfits, int maxDepth) {
    this.misfits = misfits;
    this.maxDepth = maxDepth;
  }

  /**
   * @param depth the records, arrays and maps around the value
   */
  @Nullable Object read(Schema schema, AvroInput input, int depth) throws IOException {
    return switch (schema.getType()) {
      case NULL -> null;
      case UNION -> branch(schema, input, depth);
      case RECORD -> record(schema, input, deeper(depth));
      case ARRAY -> array(schema.getElementType(), input, deeper(depth));
      case MAP -> map(schema.getValueType(), input, deeper(depth));
      case BOOLEAN -> input.decoder().readBoolean();
      case INT -> whole(schema, input.decoder().readInt());
      case LONG -> whole(schema, input.decoder().readLong());
      case FLOAT -> input.decoder().readFloat();
      case DOUBLE -> input.decoder().readDouble();
      case STRING -> new Values.Text(input.text());
      case ENUM -> new Values.Text(symbol(schema, input));
      case FIXED, BYTES -> ofBytes(schema, bytes(schema, input));
    };
  }

  static String symbol(Schema schema, AvroInput input) throws IOException {
    return schema.getEnumSymbols().get(input.choice(schema.getEnumSymbols().size()));
  }

  static ByteBuffer bytes(Schema schema, AvroInput input) throws IOException {
    return ByteBuffer.wrap(
        schema.getType() == Schema.Type.FIXED ? input.bytes(schema.getFixedSize()) : input.bytes());
  }

  static Object ofBytes(Schema schema, ByteBuffer bytes) {
    return schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
        ? Numbers.ofUnscaled(bytes, decimal.getScale())
        : bytes;
  }

  private static Object whole(Schema schema, long number) {
    TimeKind time = AvroShapes.timeKind(schema);
    return time == null ? number : time.value(number);
  }

  private int deeper(int depth) {
    if (depth >= maxDepth) {
      throw BadRecord.tooDeep(maxDepth);
    }
    return depth + 1;
  }

  private @Nullable Object branch(Schema union, AvroInput input, int depth) throws IOException {
    int choice = input.choice(union.getTypes().size());
    Object value = read(union.getTypes().get(choice), input, depth);
    Tags own = tags.computeIfAbsent(union, AvroValues::tagsOf);
    return value == null || own.names().isEmpty()
        ? value
        : new Values.Branch(own.names().get(choice), value, own.folded());
  }

  private static Tags tagsOf(Schema union) {
    List<String> names =
        AvroShapes.isTagged(union)
            ? union.getTypes().stream().map(branch -> AvroShapes.nameOf(branch, union)).toList()
            : List.of();
    return new Tags(names, names.stream().map(Names::folded).collect(Collectors.toSet()));
  }

  private Values.Fields record(Schema record, AvroInput input, int depth) throws IOException {
    misfits.spend(record.getFields().size());
    Values.Fields fields = new Values.Fields();
    for (Schema.Field field : record.getFields()) {
      fields.add(field.name(), read(field.schema(), input, depth));
    }
    return fields;
  }

  private List<@Nullable Object> array(Schema item, AvroInput input, int depth) throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    for (long left = input.block(); left > 0; left = input.next(left)) {
      items.add(read(item, input, depth));
    }
    return items;
  }

  private Values.Fields map(Schema item, AvroInput input, int depth) throws IOException {
    Values.Fields entries = new Values.Fields();
    for (long left = input.block(); left > 0; left = input.next(left)) {
      entries.add(input.text(), read(item, input, depth));
    }
    return entries;
  }
}
