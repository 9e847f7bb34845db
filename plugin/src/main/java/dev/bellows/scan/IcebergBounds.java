package dev.bellows.scan;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.types.Type;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Tells the row groups that may pass a file's filter. Iceberg's own test of row groups takes its
 * shaded Parquet classes, so each group is shown to its test of files.
 */
final class IcebergBounds implements Predicate<BlockMetaData> {
  private final FileScanTask task;
  private final Schema projection;
  private final InclusiveMetricsEvaluator filter;

  IcebergBounds(FileScanTask task, Schema projection, Expression test, boolean caseSensitive) {
    this.task = task;
    this.projection = projection;
    filter = new InclusiveMetricsEvaluator(projection, test, caseSensitive);
  }

  @Override
  public boolean test(BlockMetaData group) {
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (ColumnChunkMetaData chunk : group.getColumns()) {
      PrimitiveType stored = chunk.getPrimitiveType();
      Statistics<?> bounds = chunk.getStatistics();
      if (stored.getId() != null && bounds.hasNonNullValue()) {
        int id = stored.getId().intValue();
        Type wanted = projection.findType(id);
        if (wanted != null && haveTheSameBytes(wanted, stored)) {
          lower.put(id, ByteBuffer.wrap(bounds.getMinBytes()));
          upper.put(id, ByteBuffer.wrap(bounds.getMaxBytes()));
        }
      }
    }
    return filter.eval(
        DataFiles.builder(PartitionSpec.unpartitioned())
            .withPath(task.file().location())
            .withFormat(task.file().format())
            .withFileSizeInBytes(group.getCompressedSize())
            .withMetrics(new Metrics(group.getRowCount(), null, null, null, null, lower, upper))
            .build());
  }

  private static boolean haveTheSameBytes(Type wanted, PrimitiveType stored) {
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    return switch (wanted.typeId()) {
      case INTEGER, LONG ->
          meaning == null
              && (stored.getPrimitiveTypeName() == PrimitiveTypeName.INT32
                  || stored.getPrimitiveTypeName() == PrimitiveTypeName.INT64);
      case DATE -> LogicalTypeAnnotation.dateType().equals(meaning);
      case STRING -> LogicalTypeAnnotation.stringType().equals(meaning);
      case TIMESTAMP ->
          meaning instanceof TimestampLogicalTypeAnnotation time
              && time.getUnit() == TimeUnit.MICROS;
      default -> false;
    };
  }
}
