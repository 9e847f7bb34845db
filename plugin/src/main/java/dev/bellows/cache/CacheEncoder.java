package dev.bellows.cache;

import dev.bellows.exchange.BlockRdds;
import dev.bellows.interop.Scala;
import dev.bellows.settings.Settings;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.ColumnBuilder;
import org.apache.spark.sql.execution.columnar.ColumnBuilder$;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.storage.StorageLevel;
import scala.collection.immutable.Seq;

/** Spark's cache with other builders for some columns. Spark makes it by its name. */
@SuppressWarnings("MissingOverride") // Which form overrides depends on Scala's version.
public final class CacheEncoder extends DefaultCachedBatchSerializer {
  private static final long serialVersionUID = 1L;

  /** As Scala 2.12 declares it. */
  public RDD<CachedBatch> convertInternalRowToCachedBatch(
      RDD<InternalRow> input,
      scala.collection.Seq<Attribute> schema,
      StorageLevel level,
      SQLConf conf) {
    return convertInternalRowToCachedBatch(input, Scala.seq(Scala.list(schema)), level, conf);
  }

  public RDD<CachedBatch> convertInternalRowToCachedBatch(
      RDD<InternalRow> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
    if (!Settings.isEnabled(conf) || !conf.useCompression()) {
      return super.convertInternalRowToCachedBatch(input, schema, level, conf);
    }
    List<DataType> types = Scala.list(schema).stream().map(Attribute::dataType).toList();
    int batchRows = conf.columnBatchSize();
    return BlockRdds.map(
        input,
        CachedBatch.class,
        rows ->
            new Iterator<CachedBatch>() {
              @Override
              public boolean hasNext() {
                return rows.hasNext();
              }

              @Override
              public CachedBatch next() {
                return batch(rows, types, batchRows);
              }
            });
  }

  private static CachedBatch batch(Iterator<InternalRow> rows, List<DataType> types, int maxRows) {
    ColumnBuilder[] columns =
        types.stream()
            .map(
                type ->
                    CachedColumn.of(type)
                        .orElseGet(() -> ColumnBuilder$.MODULE$.apply(type, maxRows, "", true)))
            .toArray(ColumnBuilder[]::new);
    long maxBytes = ColumnBuilder$.MODULE$.MAX_BATCH_SIZE_IN_BYTE();
    int count = 0;
    for (long bytes = 0; count < maxRows && bytes < maxBytes && rows.hasNext(); count++) {
      InternalRow row = rows.next();
      bytes = 0;
      for (int i = 0; i < columns.length; i++) {
        columns[i].appendFrom(row, i);
        bytes += columns[i].columnStats().sizeInBytes();
      }
    }
    return new DefaultCachedBatch(
        count,
        Arrays.stream(columns)
            .map(column -> JavaUtils.bufferToArray(column.build()))
            .toArray(byte[][]::new),
        new GenericInternalRow(
            Arrays.stream(columns)
                .flatMap(column -> Arrays.stream(column.columnStats().collectedStatistics()))
                .toArray()));
  }
}
