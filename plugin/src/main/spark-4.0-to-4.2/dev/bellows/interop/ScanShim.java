package dev.bellows.interop;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import scala.Option;

/** What differs between versions of Spark in the nodes of scans. */
public final class ScanShim {
  private ScanShim() {}

  public static SparkPlan noRows() {
    return new LocalTableScanExec(Scala.seq(List.of()), Scala.seq(List.of()), Option.empty());
  }

  static FileSourceScanExec scan(
      FileSourceScanExec scan,
      HadoopFsRelation relation,
      List<Expression> partitionFilters,
      List<Expression> dataFilters) {
    return scan.copy(
        relation,
        scan.stream(),
        scan.output(),
        scan.requiredSchema(),
        Scala.seq(partitionFilters),
        scan.optionalBucketSet(),
        scan.optionalNumCoalescedBuckets(),
        Scala.seq(dataFilters),
        scan.tableIdentifier(),
        scan.disableBucketedScan());
  }
}
