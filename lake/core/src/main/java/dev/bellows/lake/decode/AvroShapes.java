package dev.bellows.lake.decode;

import static java.util.Objects.requireNonNullElse;

import dev.bellows.lake.schema.Names;
import dev.bellows.lake.schema.Shapes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The column types for Avro's. */
final class AvroShapes {
  private static final Set<Schema.Type> NUMBERS =
      Set.of(Schema.Type.INT, Schema.Type.LONG, Schema.Type.FLOAT, Schema.Type.DOUBLE);

  private final Expansion expansion = new Expansion();

  private AvroShapes() {}

  static Types.StructType ofRoot(Schema schema) {
    return schema.getType() == Schema.Type.RECORD && schema.getFields().isEmpty()
        ? Types.StructType.of()
        : Roots.shape(new AvroShapes().of(schema));
  }

  /** Null for the type null. */
  private @Nullable Type of(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> null;
      case UNION -> union(schema);
      case RECORD -> orText(expansion.of(schema, () -> record(schema)));
      case ARRAY -> Shapes.list(orText(of(schema.getElementType())));
      case MAP -> Shapes.map(orText(of(schema.getValueType())));
      default -> primitive(schema);
    };
  }

  private static Type orText(@Nullable Type type) {
    return requireNonNullElse(type, Types.StringType.get());
  }

  private @Nullable Type record(Schema record) {
    Map<String, Schema> members = new LinkedHashMap<>();
    record.getFields().forEach(field -> members.put(field.name(), field.schema()));
    return Shapes.struct(members, this::of);
  }

  private @Nullable Type union(Schema union) {
    List<Schema> branches = branches(union);
    if (isTagged(union)) {
      Map<String, Schema> members = new LinkedHashMap<>();
      branches.forEach(branch -> members.put(nameOf(branch, union), branch));
      return Shapes.struct(members, this::of);
    }
    if (branches.size() < 2) {
      return branches.isEmpty() ? null : of(branches.get(0));
    }
    return branches.stream()
            .map(Schema::getType)
            .allMatch(type -> type == Schema.Type.INT || type == Schema.Type.LONG)
        ? Types.LongType.get()
        : Types.DoubleType.get();
  }

  private static List<Schema> branches(Schema union) {
    return union.getTypes().stream().filter(type -> type.getType() != Schema.Type.NULL).toList();
  }

  /** Whether the union needs a field for each branch. Plain numbers share a column. */
  static boolean isTagged(Schema union) {
    List<Schema> branches = branches(union);
    return branches.size() > 1
        && !branches.stream()
            .allMatch(branch -> NUMBERS.contains(branch.getType()) && timeKind(branch) == null);
  }

  static String nameOf(Schema branch, Schema union) {
    String name = Names.folded(branch.getName());
    return union.getTypes().stream()
                .filter(each -> Names.folded(each.getName()).equals(name))
                .count()
            > 1
        ? branch.getFullName().replace('.', '_')
        : branch.getName();
  }

  static @Nullable TimeKind timeKind(Schema schema) {
    if (schema.getType() != Schema.Type.INT && schema.getType() != Schema.Type.LONG) {
      return null;
    }
    return TimeKind.named(
        schema.getLogicalType() != null
            ? schema.getLogicalType().getName()
            : String.valueOf(schema.getProp("connect.name")));
  }

  static Type primitive(Schema schema) {
    TimeKind time = timeKind(schema);
    if (time != null) {
      return time.column();
    }
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return Numbers.decimalType(decimal.getPrecision(), decimal.getScale());
    }
    return switch (schema.getType()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> Types.IntegerType.get();
      case LONG -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case STRING, ENUM ->
          TimeKind.ZONED_TEXT.equals(schema.getProp("connect.name"))
              ? Types.TimestampType.withZone()
              : Types.StringType.get();
      default -> Types.BinaryType.get();
    };
  }
}
