package dev.bellows.interop;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/** Copies Spark's file scans, whose default arguments Java cannot leave out. */
public final class Scans {
  private Scans() {}

  public static FileSourceScanExec copy(
      FileSourceScanExec scan,
      HadoopFsRelation relation,
      List<Expression> partitionFilters,
      List<Expression> dataFilters) {
    FileSourceScanExec copy = Shim.scan(scan, relation, partitionFilters, dataFilters);
    copy.copyTagsFrom(scan);
    return copy;
  }
}
