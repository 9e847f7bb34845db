package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The last step of {@code listagg}, which sorts a list and joins it. The elements are values, or
 * structs of a value and what it is sorted by. Ties stay in their order.
 */
public record Concatenation(Literal delimiter, List<SortKey> order) implements VectorKernel {
  /** Sorts by the field at this position. */
  public record SortKey(int field, boolean isDescending, boolean nullsFirst)
      implements Serializable {}

  @Override
  public Body open() {
    byte[] between =
        delimiter.value() instanceof UTF8String text
            ? text.getBytes()
            : Objects.requireNonNullElse((byte[]) delimiter.value(), new byte[0]);
    Pairs positions = new Pairs();
    Bytes bytes = new Bytes();
    return (rows, arguments, result) -> {
      CallbackVector lists = arguments.get(0);
      CallbackVector[] fields = Vectors.fields(lists.elements());
      ElementOrder[] keys =
          order.stream()
              .map(key -> new ElementOrder(fields[key.field], key.isDescending, key.nullsFirst))
              .toArray(ElementOrder[]::new);
      for (int row = 0; row < rows; row++) {
        sort(Vectors.first(lists, row), Vectors.end(lists, row), keys, positions);
        for (int i = 0; i < positions.size(); i++) {
          if (i > 0) {
            bytes.room(between.length).put(between);
          }
          int at = (int) positions.number(i);
          bytes.put(null, fields[0].address(at), fields[0].length(at));
        }
        if (positions.size() == 0) {
          result.setNull(row);
        } else {
          bytes.moveTo(result, row);
        }
      }
    };
  }

  /** By the first key's prefixes, and then each run of equal prefixes by all keys. */
  private static void sort(int first, int end, ElementOrder[] keys, Pairs positions) {
    positions.keepFirst(0);
    for (int at = first; at < end; at++) {
      positions.add(keys.length == 0 ? 0 : keys[0].prefix(at), at);
    }
    if (keys.length == 0) {
      return;
    }
    positions.sort();
    int start = 0;
    for (int next = 1; next <= positions.size(); next++) {
      if (next == positions.size() || positions.key(next) != positions.key(start)) {
        if (next - start > 1) {
          sortRun(start, next, keys, positions);
        }
        start = next;
      }
    }
  }

  private static void sortRun(int start, int end, ElementOrder[] keys, Pairs positions) {
    Integer[] run = new Integer[end - start];
    Arrays.setAll(run, i -> (int) positions.number(start + i));
    Arrays.sort(
        run,
        (left, right) -> {
          int order = 0;
          for (int key = 0; key < keys.length && order == 0; key++) {
            order = keys[key].compare(left, right);
          }
          return order;
        });
    for (int i = 0; i < run.length; i++) {
      positions.set(start + i, positions.key(start + i), run[i]);
    }
  }
}
