package dev.bellows.benchmarks.answer;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * One row of a result, in a form that compares by value whichever engine made it. A cell is null, a
 * Double, a Float, a list of cells, or else the value's full text, so 1.50 is not 1.5.
 */
public record AnswerRow(List<@Nullable Object> cells) {
  public static AnswerRow of(Row row) {
    return new AnswerRow(cells(CollectionConverters.asJava(row.toSeq())));
  }

  public static AnswerRow ofValues(List<? extends @Nullable Object> values) {
    return new AnswerRow(cells(values));
  }

  AnswerRow select(List<Integer> columns) {
    return new AnswerRow(columns.stream().<@Nullable Object>map(cells::get).toList());
  }

  private static List<@Nullable Object> cells(Iterable<? extends @Nullable Object> values) {
    List<@Nullable Object> cells = new ArrayList<>();
    for (Object value : values) {
      cells.add(value == null ? null : cell(value));
    }
    return cells;
  }

  private static Object cell(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return value;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof Row struct) {
      return of(struct).cells();
    } else if (value instanceof scala.collection.Seq<?> array) {
      return cells(CollectionConverters.asJava(array));
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return entries(map);
    }
    return value.toString();
  }

  /** A map has no order, so its entries are put in the order of their keys. */
  private static List<List<@Nullable Object>> entries(scala.collection.Map<?, ?> map) {
    List<@Nullable Object> keys = cells(CollectionConverters.asJava(map.keys()));
    List<@Nullable Object> values = cells(CollectionConverters.asJava(map.values()));
    return IntStream.range(0, keys.size())
        .mapToObj(i -> Arrays.<@Nullable Object>asList(keys.get(i), values.get(i)))
        .sorted(Comparator.comparing(entry -> String.valueOf(entry.get(0))))
        .toList();
  }

  @Override
  public String toString() {
    return cells.toString();
  }
}
