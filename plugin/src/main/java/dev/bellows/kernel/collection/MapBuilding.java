package dev.bellows.kernel.collection;

import static dev.bellows.kernel.collection.Values.count;
import static dev.bellows.kernel.collection.Values.first;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Kernel;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/**
 * The kernels that make a map. Each sets its entries, and then declines a null or repeated key, of
 * which Spark's settings decide.
 */
public final class MapBuilding {
  private final Values keys;
  private final Values values;
  private final ValueSet seen;

  private MapBuilding(ValueType.MapOf map) {
    keys = new Values(map.key());
    values = new Values(map.value());
    seen = new ValueSet(keys);
  }

  /** Of a key, its value, the next key and so on. */
  public static Kernel ofPairs(ValueType.MapOf map) {
    MapBuilding maps = new MapBuilding(map);
    return new WithNulls(
        maps.checked(
            (arguments, row, result) -> {
              CallbackVector entries = result.elements();
              int start = result.addElements(row, arguments.length / 2);
              for (int i = 0; i < arguments.length; i += 2) {
                maps.keys.copy(arguments[i], row, entries.field(0), start + i / 2);
                maps.values.copy(arguments[i + 1], row, entries.field(1), start + i / 2);
              }
              return true;
            }));
  }

  public static Kernel ofArrays(ValueType.MapOf map) {
    Kernel zip = Reshaping.zip(map);
    return new MapBuilding(map)
        .checked(
            (arguments, row, result) ->
                count(arguments[0], row) == count(arguments[1], row)
                    && zip.compute(arguments, row, result));
  }

  public static Kernel ofEntries(ValueType.MapOf map) {
    Kernel copy = concat(map);
    return (arguments, row, result) -> {
      if (Values.holdsNull(arguments[0], row)) {
        result.setNull(row);
        return true;
      }
      return copy.compute(arguments, row, result);
    };
  }

  public static Kernel concat(ValueType.MapOf map) {
    return new MapBuilding(map).checked(Reshaping.concat(map));
  }

  /** Splits text at the second argument, and each part at the third. Both are plain, not empty. */
  public static Kernel ofText(ValueType.MapOf map) {
    return new MapBuilding(map).checked(MapBuilding::split);
  }

  private Kernel checked(Kernel entries) {
    return (arguments, row, result) ->
        entries.compute(arguments, row, result)
            && areValid(result.elements().field(0), first(result, row), count(result, row));
  }

  private boolean areValid(CallbackVector candidates, int first, int count) {
    for (int i = first; i < first + count; i++) {
      if (candidates.isNull(i)) {
        return false;
      }
    }
    seen.clear(count);
    return !keys.hasSpecialFloat(candidates, first, count) && seen.addAll(candidates, first, count);
  }

  private static boolean split(CallbackVector[] arguments, int row, CallbackVector result) {
    long from = arguments[0].address(row);
    long textEnd = from + arguments[0].length(row);
    CallbackVector entries = result.elements();
    result.addElements(row, 0);
    while (true) {
      long end = find(arguments[1], row, from, textEnd);
      long keyEnd = find(arguments[2], row, from, end);
      int entry = result.appendElement(row);
      entries.field(0).setBytes(entry, from, (int) (keyEnd - from));
      if (keyEnd == end) {
        entries.field(1).setNull(entry);
      } else {
        long value = keyEnd + arguments[2].length(row);
        entries.field(1).setBytes(entry, value, (int) (end - value));
      }
      if (end == textEnd) {
        return true;
      }
      from = end + arguments[1].length(row);
    }
  }

  /** The address of the first delimiter between two others, or else the second of them. */
  private static long find(CallbackVector delimiter, int row, long from, long end) {
    long wanted = delimiter.address(row);
    int length = delimiter.length(row);
    byte lead = Platform.getByte(null, wanted);
    for (long at = from; at <= end - length; at++) {
      if (Platform.getByte(null, at) == lead
          && (length == 1 || ByteArrayMethods.arrayEquals(null, at, null, wanted, length))) {
        return at;
      }
    }
    return end;
  }
}
