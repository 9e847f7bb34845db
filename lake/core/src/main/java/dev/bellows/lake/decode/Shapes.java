package dev.bellows.lake.decode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Builds and merges types whose fields have no ids yet. */
public final class Shapes {
  /** A producer that uses ids as names would otherwise add columns without end. */
  private static final int MOST_FIELDS = 1000;

  private static final int NO_ID = 0;

  private Shapes() {}

  public static Types.NestedField field(String name, Type type) {
    return Types.NestedField.optional(NO_ID, name, type);
  }

  public static Type list(Type element) {
    return Types.ListType.ofOptional(NO_ID, element);
  }

  public static Type map(Type value) {
    return Types.MapType.ofOptional(NO_ID, NO_ID, Types.StringType.get(), value);
  }

  static @Nullable Type fieldType(@Nullable Type struct, String name) {
    return struct instanceof Types.StructType fields
        ? fields.fields().stream()
            .filter(field -> field.name().equalsIgnoreCase(name))
            .findFirst()
            .map(Types.NestedField::type)
            .orElse(null)
        : null;
  }

  /** The first one's fields, widened where the second's are wider, and then the second's others. */
  public static Types.StructType union(Types.StructType first, Types.StructType second) {
    List<Types.NestedField> fields = new ArrayList<>(first.fields());
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      positions.putIfAbsent(FieldIndex.folded(fields.get(i).name()), i);
    }
    for (Types.NestedField field : second.fields()) {
      Integer known = positions.putIfAbsent(FieldIndex.folded(field.name()), fields.size());
      if (known == null) {
        fields.add(field);
      } else {
        Types.NestedField own = fields.get(known);
        fields.set(
            known, Types.NestedField.from(own).ofType(merge(own.type(), field.type())).build());
      }
    }
    requireFewFields(fields.size());
    return Types.StructType.of(fields);
  }

  /** Where the two cannot be reconciled, the first stands. */
  static Type merge(Type first, Type second) {
    if (first instanceof Types.StructType one && second instanceof Types.StructType other) {
      return union(one, other);
    }
    if (first instanceof Types.ListType one && second instanceof Types.ListType other) {
      Type element = merge(one.elementType(), other.elementType());
      return one.isElementOptional()
          ? Types.ListType.ofOptional(one.elementId(), element)
          : Types.ListType.ofRequired(one.elementId(), element);
    }
    if (first instanceof Types.MapType one && second instanceof Types.MapType other) {
      Type value = merge(one.valueType(), other.valueType());
      return one.isValueOptional()
          ? Types.MapType.ofOptional(one.keyId(), one.valueId(), one.keyType(), value)
          : Types.MapType.ofRequired(one.keyId(), one.valueId(), one.keyType(), value);
    }
    // A shape keeps a stored column's type, so only a new field can be both 21 and 21.5.
    boolean gainsFraction = first instanceof Types.LongType && second instanceof Types.DoubleType;
    return gainsFraction || widens(first, second) ? second : first;
  }

  static boolean widens(Type from, Type to) {
    return to.isPrimitiveType() && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
  }

  /** Throws if no table can have these columns. */
  public static Schema schema(Types.StructType columns) {
    AtomicInteger ids = new AtomicInteger();
    Type numbered = TypeUtil.assignFreshIds(columns, ids::incrementAndGet);
    requireFewFields(ids.get());
    Names.requireUsable(columns);
    return new Schema(numbered.asStructType().fields());
  }

  static void requireFewFields(int count) {
    if (count > MOST_FIELDS) {
      throw new IllegalArgumentException("the table would have over " + MOST_FIELDS + " fields");
    }
  }

  public static void requireSupported(Type type) {
    boolean supported =
        switch (type.typeId()) {
          case TIMESTAMP_NANO, VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN -> false;
          case MAP -> type.asMapType().keyType() instanceof Types.StringType;
          default -> true;
        };
    if (!supported) {
      throw new IllegalArgumentException("ingest cannot write the type " + type);
    }
    if (type.isNestedType()) {
      type.asNestedType().fields().forEach(field -> requireSupported(field.type()));
    }
  }
}
