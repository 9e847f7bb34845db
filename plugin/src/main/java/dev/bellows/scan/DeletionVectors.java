package dev.bellows.scan;

import dev.bellows.interop.Scala;
import java.util.BitSet;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.delta.RowIndexFilterType;
import org.apache.spark.sql.delta.actions.DeletionVectorDescriptor;
import org.apache.spark.sql.delta.deletionvectors.StoredBitmap$;
import org.apache.spark.sql.delta.storage.dv.DeletionVectorStore$;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * Loads Delta's deletion vectors, which its listing names in the metadata of each file.
 *
 * @param table null if Delta expects no vector with any rows
 */
record DeletionVectors(@Nullable String table, String vectorKey, String kindKey)
    implements FileRead.Deletes {
  static FileRead.Deletes of(DeltaParquetFileFormat format) {
    return new DeletionVectors(
        Scala.optional(format.tablePath()).orElse(null),
        DeltaParquetFileFormat.FILE_ROW_INDEX_FILTER_ID_ENCODED(),
        DeltaParquetFileFormat.FILE_ROW_INDEX_FILTER_TYPE());
  }

  @Override
  public boolean areIn(PartitionedFile file) {
    return file.otherConstantMetadataColumnValues().contains(vectorKey);
  }

  @Override
  public DeletedRows of(PartitionedFile file, Configuration hadoop) {
    var metadata = file.otherConstantMetadataColumnValues();
    return groups -> {
      BitSet rows = load((String) metadata.apply(vectorKey), hadoop);
      // The change data feed reads just the rows that a vector marks.
      if (metadata.apply(kindKey) == RowIndexFilterType.IF_NOT_CONTAINED) {
        BlockMetaData last = groups.get(groups.size() - 1);
        rows.flip(0, Math.toIntExact(last.getRowIndexOffset() + last.getRowCount()));
      }
      return rows;
    };
  }

  private BitSet load(String encoded, Configuration hadoop) {
    DeletionVectorDescriptor vector = DeletionVectorDescriptor.deserializeFromBase64(encoded);
    BitSet rows = new BitSet();
    if (vector.cardinality() > 0) {
      StoredBitmap$.MODULE$
          .create(vector, new Path(Objects.requireNonNull(table)))
          .load(DeletionVectorStore$.MODULE$.createInstance(hadoop))
          .forEach(
              row -> {
                rows.set(Math.toIntExact((Long) row));
                return BoxedUnit.UNIT;
              });
    }
    return rows;
  }
}
