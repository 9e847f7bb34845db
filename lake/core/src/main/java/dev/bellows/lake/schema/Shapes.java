package dev.bellows.lake.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Builds and merges shapes: types whose fields have no ids yet. */
public final class Shapes {
  /** The items of a list or map that has been empty so far. They are stored as strings. */
  public static final Type UNKNOWN = Types.UnknownType.get();

  /** Stands for a long that a double would round. No column has this type. */
  public static final Type WIDE_LONG = Types.FixedType.ofLength(0);

  public static final int MOST_DIGITS = 38;

  /** Holds any long, and more decimal places than a double has digits. */
  public static final Types.DecimalType EXACT_FRACTION = Types.DecimalType.of(MOST_DIGITS, 18);

  private static final int FEWEST_PLACES = 9;
  private static final int LONG_DIGITS = 19;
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

  /** Of those members that have a shape, and the first of any that differ in case. Null if none. */
  public static <T> @Nullable Type struct(
      Map<String, T> members, Function<? super T, @Nullable Type> shapeOf) {
    Map<String, Types.NestedField> fields = new LinkedHashMap<>();
    members.forEach(
        (name, member) -> {
          Type shape = shapeOf.apply(member);
          if (shape != null) {
            fields.putIfAbsent(Names.folded(name), field(name, shape));
          }
        });
    return fields.isEmpty() ? null : Types.StructType.of(List.copyOf(fields.values()));
  }

  /** The struct's field of this name, in any case. Null also if the type is no struct. */
  public static Types.@Nullable NestedField find(@Nullable Type struct, String name) {
    if (!(struct instanceof Types.StructType fields)) {
      return null;
    }
    Types.NestedField exact = fields.field(name);
    return exact != null
        ? exact
        : fields.fields().stream()
            .filter(field -> field.name().equalsIgnoreCase(name))
            .findFirst()
            .orElse(null);
  }

  public static boolean isCollection(Type type) {
    return type.isListType() || type.isMapType();
  }

  /** The type of a list's elements or a map's values. */
  public static Type item(Type collection) {
    return collection.isListType()
        ? collection.asListType().elementType()
        : collection.asMapType().valueType();
  }

  /** The same list or map, with its ids, of other items. */
  public static Type withItem(Type collection, Type item) {
    if (collection instanceof Types.ListType list) {
      return list.isElementOptional()
          ? Types.ListType.ofOptional(list.elementId(), item)
          : Types.ListType.ofRequired(list.elementId(), item);
    }
    Types.MapType map = collection.asMapType();
    return map.isValueOptional()
        ? Types.MapType.ofOptional(map.keyId(), map.valueId(), map.keyType(), item)
        : Types.MapType.ofRequired(map.keyId(), map.valueId(), map.keyType(), item);
  }

  /** The primitive or struct within any lists and maps. */
  public static Type innermost(Type type) {
    return isCollection(type) ? innermost(item(type)) : type;
  }

  static Type withInnermost(Type type, UnaryOperator<Type> change) {
    return isCollection(type)
        ? withItem(type, withInnermost(item(type), change))
        : change.apply(type);
  }

  /** Whether it is the shape of values that were all empty. */
  public static boolean isBlank(Type type) {
    return innermost(type).equals(UNKNOWN);
  }

  /** Whether both are lists, or both maps. */
  public static boolean areLikeCollections(Type one, Type other) {
    return isCollection(one) && one.typeId() == other.typeId();
  }

  /** The first one's fields, widened where the second's are wider, and then the second's others. */
  public static Types.StructType union(Types.StructType first, Types.StructType second) {
    List<Types.NestedField> fields = new ArrayList<>(first.fields());
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      positions.putIfAbsent(Names.folded(fields.get(i).name()), i);
    }
    for (Types.NestedField field : second.fields()) {
      Integer known = positions.putIfAbsent(Names.folded(field.name()), fields.size());
      if (known == null) {
        fields.add(field);
      } else {
        Types.NestedField own = fields.get(known);
        fields.set(
            known, Types.NestedField.from(own).ofType(merge(own.type(), field.type())).build());
      }
    }
    return Types.StructType.of(fields);
  }

  /** Merges them by halves, since one at a time would copy a wide struct again for each. */
  public static Type mergeAll(List<? extends Type> types) {
    int half = types.size() / 2;
    return half == 0
        ? types.get(0)
        : merge(mergeAll(types.subList(0, half)), mergeAll(types.subList(half, types.size())));
  }

  /** A shape for the values of both. Where there is none, the first stands. */
  public static Type merge(Type first, Type second) {
    if (isBlank(first) || isBlank(second)) {
      return isBlank(second) && !first.equals(UNKNOWN) ? first : second;
    }
    if (first instanceof Types.StructType one && second instanceof Types.StructType other) {
      return union(one, other);
    }
    if (areLikeCollections(first, second)) {
      return withItem(first, merge(item(first), item(second)));
    }
    return isNumber(first) && isNumber(second) ? wider(first, second) : first;
  }

  public static boolean isNumber(Type type) {
    return isWhole(type) || isFloating(type) || type instanceof Types.DecimalType;
  }

  static boolean isWhole(Type type) {
    return type instanceof Types.IntegerType
        || type instanceof Types.LongType
        || type.equals(WIDE_LONG);
  }

  static boolean isFloating(Type type) {
    return type instanceof Types.FloatType || type instanceof Types.DoubleType;
  }

  private static Type wider(Type first, Type second) {
    if (isWhole(first) && isWhole(second)) {
      return second.equals(WIDE_LONG) || widens(first, second) ? second : first;
    }
    if (isFloating(first)) {
      return widens(first, second) ? second : first;
    }
    if (isWhole(first) && isFloating(second)) {
      return first.equals(WIDE_LONG) ? EXACT_FRACTION : Types.DoubleType.get();
    }
    int wholeDigits = wholeDigits(first);
    int places = places(first);
    if (isFloating(second)) {
      int room = Math.min(EXACT_FRACTION.scale(), MOST_DIGITS - wholeDigits);
      return places > 0 ? first : Types.DecimalType.of(MOST_DIGITS, Math.max(FEWEST_PLACES, room));
    }
    // Where both do not fit, decimal places win, so that the type never changes back.
    places = Math.max(places, places(second));
    wholeDigits = Math.max(wholeDigits, wholeDigits(second));
    return Types.DecimalType.of(Math.min(MOST_DIGITS, wholeDigits + places), places);
  }

  private static int wholeDigits(Type type) {
    return type instanceof Types.DecimalType decimal
        ? decimal.precision() - decimal.scale()
        : LONG_DIGITS;
  }

  private static int places(Type type) {
    return type instanceof Types.DecimalType decimal ? decimal.scale() : 0;
  }

  /** Whether Iceberg reads the files of the one type as the other. */
  static boolean widens(Type from, Type to) {
    return to.isPrimitiveType() && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
  }

  /** Gives the fields their ids. */
  public static Schema schema(Types.StructType columns) {
    AtomicInteger ids = new AtomicInteger();
    return new Schema(
        TypeUtil.assignFreshIds(columns, ids::incrementAndGet).asStructType().fields());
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
