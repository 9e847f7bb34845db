package dev.bellows.lake.decode;

import dev.bellows.lake.schema.Shapes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** A list or a map. An item that does not fit leaves a null in its place. */
final class CollectionColumn extends Column {
  final Column item;

  /** An object in it decides between a struct and a map, so the whole of one is the misfit. */
  final boolean isBlank;

  private final boolean requiresItems;

  CollectionColumn(Type type, Column item) {
    super(type);
    this.item = item;
    isBlank = Shapes.isBlank(type);
    requiresItems =
        type.isListType()
            ? type.asListType().isElementRequired()
            : type.asMapType().isValueRequired();
  }

  @Override
  @Nullable Object fit(Object value, Misfits misfits) {
    // A record would lose its name, which tells it from the union's others.
    if (value instanceof Values.Branch branch
        && branch.name().equals(type.isListType() ? "array" : "map")) {
      return fit(branch.value(), misfits);
    }
    if (isBlank && !hasOnlyNulls(value)) {
      return refuse(value, misfits);
    }
    if (type.isListType() && value instanceof List<?> items) {
      List<@Nullable Object> list = new ArrayList<>(items.size());
      for (Object each : items) {
        int since = misfits.count();
        add(list, each == null ? null : item.fit(each, misfits), since, misfits);
      }
      return list;
    }
    if (type.isMapType() && value instanceof Values.Fields entries) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      entries.all().forEach(entry -> put(map, entry.name(), entry.value(), misfits));
      return map;
    }
    return refuse(value, misfits);
  }

  private static boolean hasOnlyNulls(Object value) {
    return value instanceof Values.Fields fields
        ? fields.all().stream().allMatch(field -> field.value() == null)
        : value instanceof List<?> list
            && list.stream().allMatch(each -> each == null || hasOnlyNulls(each));
  }

  /** Adds an item that has been fitted since there were so many misfits. */
  void add(List<@Nullable Object> list, @Nullable Object fitted, int since, Misfits misfits) {
    misfits.inItem(since, list.size());
    list.add(required(fitted));
  }

  /** Whether the key is one for {@link #putFitted}. */
  static boolean isFree(Map<String, @Nullable Object> map, String key) {
    return Values.isWellFormed(key) && !map.containsKey(key);
  }

  void putFitted(
      Map<String, @Nullable Object> map,
      String key,
      @Nullable Object fitted,
      int since,
      Misfits misfits) {
    misfits.inEntry(since, key);
    map.put(key, required(fitted));
  }

  void put(Map<String, @Nullable Object> map, String key, @Nullable Object value, Misfits misfits) {
    int since = misfits.count();
    if (isFree(map, key)) {
      putFitted(map, key, value == null ? null : item.fit(value, misfits), since, misfits);
    } else if (value != null) {
      misfits.add(
          map.containsKey(key) ? Misfits.Kind.REPEATED : Misfits.Kind.WRONG, value, item.type);
      misfits.inEntry(since, key);
    }
  }

  private @Nullable Object required(@Nullable Object fitted) {
    if (fitted == null && requiresItems) {
      throw BadRecord.because("the table requires each item of a " + type + " to have a value");
    }
    return fitted;
  }
}
