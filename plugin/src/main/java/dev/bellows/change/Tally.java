package dev.bellows.change;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockEncoder;
import dev.bellows.columnar.Blocks;
import dev.bellows.columnar.Column;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.write.WriteInput;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/**
 * The side effects of a command's row logic, by flags that its input has computed. It sees each row
 * once, whether the engine or a replay gave it, so no attempt is counted twice.
 */
@SuppressWarnings("serial") // The lists are the JDK's, which serialize.
public final class Tally implements Serializable {
  private static final long serialVersionUID = 1L;

  /** In the place of a flag it holds for all rows, and in that of the ids it means no check. */
  static final int NO_COLUMN = -1;

  private final int width;
  private final List<SQLMetric> metrics;
  private final List<Integer> counted;
  private final int kept;
  private final int matchedIds;

  /**
   * @param width so many of the input's first columns are the result
   * @param counted for each metric, the place of the flag whose rows it counts
   * @param kept the place of the flag of the rows that are given
   * @param matchedIds the place of the ids of a merge's target rows, null where nothing matched
   */
  Tally(int width, List<SQLMetric> metrics, List<Integer> counted, int kept, int matchedIds) {
    this.width = width;
    this.metrics = metrics;
    this.counted = counted;
    this.kept = kept;
    this.matchedIds = matchedIds;
  }

  RDD<ColumnarBatch> over(SparkPlan input) {
    List<DataType> types = List.copyOf(Types.sparkTypes(input).subList(0, width));
    return BlockRdds.map(
        WriteInput.batches(input),
        ColumnarBatch.class,
        batches ->
            Iterators.transform(apply(batches, Types.of(types)), each -> each.forSpark(types)));
  }

  private Iterator<Batch> apply(Iterator<Batch> batches, List<ValueType> types) {
    Roaring64Bitmap matched = new Roaring64Bitmap();
    BlockEncoder encoder = new BlockEncoder();
    Iterator<Batch> results =
        Iterators.transform(
            batches,
            batch -> {
              checkCardinality(batch, matched);
              for (int i = 0; i < metrics.size(); i++) {
                metrics.get(i).add(count(batch, counted.get(i)));
              }
              return keptRows(batch, types, encoder);
            });
    return Iterators.filter(results, batch -> batch.rows() > 0);
  }

  /** As in Spark, all matches of a target row are in one partition. */
  private void checkCardinality(Batch batch, Roaring64Bitmap matched) {
    if (matchedIds == NO_COLUMN) {
      return;
    }
    Column ids = batch.columns().get(matchedIds);
    for (int row = 0; row < batch.rows(); row++) {
      if (!ids.isNull(row)) {
        if (matched.contains(ids.bits(row))) {
          throw QueryExecutionErrors.mergeCardinalityViolationError();
        }
        matched.addLong(ids.bits(row));
      }
    }
  }

  private Batch keptRows(Batch batch, List<ValueType> types, BlockEncoder encoder) {
    List<Column> columns = batch.columns().subList(0, width);
    int count = count(batch, kept);
    if (count == 0 || count == batch.rows()) {
      return new Batch(count, columns);
    }
    Column flag = batch.columns().get(kept);
    int[] positions = new int[count];
    for (int row = 0, next = 0; next < count; row++) {
      if (isSet(flag, row)) {
        positions[next++] = row;
      }
    }
    Block copy =
        new Block(0, encoder.encode(new Batch(batch.rows(), columns), positions, 0, count));
    return Blocks.onHeap(List.of(copy).iterator(), types).next();
  }

  private static int count(Batch batch, int place) {
    if (place == NO_COLUMN) {
      return batch.rows();
    }
    Column flag = batch.columns().get(place);
    int count = 0;
    for (int row = 0; row < batch.rows(); row++) {
      count += isSet(flag, row) ? 1 : 0;
    }
    return count;
  }

  private static boolean isSet(Column flag, int row) {
    return flag.data().bit(row) && !flag.isNull(row);
  }
}
