package dev.bellows.lake.maintain;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.table.FileRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;

/**
 * Orders rows by the interleaved bits of several columns. Each value stands for its rank in a
 * sample, so that a column counts the same whatever its type, range or skew.
 */
final class ZOrder {
  private static final int SAMPLE_ROWS = 4096;
  private static final int RANK_BITS = 12;
  private static final int MOST_COLUMNS = (Long.SIZE - 1) / RANK_BITS;

  private ZOrder() {}

  static Ordering<Long> over(
      SortOrder order, Schema columns, Function<Schema, CloseableIterable<Record>> read) {
    if (order.fields().size() > MOST_COLUMNS) {
      throw new IngestException("A Z-order takes at most " + MOST_COLUMNS + " columns.");
    }
    Schema sources =
        TypeUtil.select(
            columns, order.fields().stream().map(SortField::sourceId).collect(Collectors.toSet()));
    List<StructLike> sample =
        sample(CloseableIterable.transform(read.apply(sources), Ordering.keys(order, sources)));
    List<ToIntFunction<StructLike>> ranks =
        IntStream.range(0, order.fields().size())
            .mapToObj(i -> rank(i, Ordering.ascending(order.fields().get(i), columns), sample))
            .toList();
    return new Ordering<>(
        Ordering.keys(order, columns)
            .andThen(
                key -> interleave(ranks.stream().mapToInt(rank -> rank.applyAsInt(key)).toArray())),
        Comparator.<Long>naturalOrder());
  }

  private static List<StructLike> sample(CloseableIterable<StructLike> keys) {
    List<StructLike> sample = new ArrayList<>();
    SplittableRandom random = new SplittableRandom(0);
    AtomicLong seen = new AtomicLong();
    FileRows.forEach(
        keys,
        key -> {
          long place = random.nextLong(seen.incrementAndGet());
          if (sample.size() < SAMPLE_ROWS) {
            sample.add(key);
          } else if (place < SAMPLE_ROWS) {
            sample.set((int) place, key);
          }
        });
    return sample;
  }

  private static ToIntFunction<StructLike> rank(
      int position, Comparator<Object> ascending, List<StructLike> sample) {
    Comparator<StructLike> comparator =
        Comparator.comparing(
            key -> key.get(position, Object.class), Comparator.nullsFirst(ascending));
    List<StructLike> sorted = sample.stream().sorted(comparator).toList();
    return key -> {
      int found = Collections.binarySearch(sorted, key, comparator);
      return ((found < 0 ? -found - 1 : found) << RANK_BITS) / (sorted.size() + 1);
    };
  }

  private static long interleave(int[] ranks) {
    long bits = 0;
    for (int bit = RANK_BITS - 1; bit >= 0; bit--) {
      for (int rank : ranks) {
        bits = bits << 1 | (rank >> bit & 1);
      }
    }
    return bits;
  }
}
