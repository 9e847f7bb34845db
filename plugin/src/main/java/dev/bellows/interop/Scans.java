package dev.bellows.interop;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** Copies Spark's scans, whose default arguments Java cannot leave out. */
public final class Scans {
  private Scans() {}

  public static FileSourceScanExec copy(
      FileSourceScanExec scan,
      HadoopFsRelation relation,
      List<Expression> partitionFilters,
      List<Expression> dataFilters) {
    FileSourceScanExec copy = ScanShim.scan(scan, relation, partitionFilters, dataFilters);
    copy.copyTagsFrom(scan);
    return copy;
  }

  public static FileSourceScanExec withOutput(FileSourceScanExec scan, List<Attribute> output) {
    return (FileSourceScanExec) replacing(scan, scan.output(), Scala.seq(output));
  }

  /** The scan must have a column. */
  public static SparkPlan withRuntimeFilters(BatchScanExec scan, List<Expression> filters) {
    return replacing(scan, scan.runtimeFilters(), Scala.seq(filters));
  }

  /** Each version of Spark has other arguments. */
  private static SparkPlan replacing(SparkPlan scan, Object argument, Object replacement) {
    SparkPlan copy =
        scan.makeCopy(
            IntStream.range(0, scan.productArity())
                .mapToObj(scan::productElement)
                .map(any -> any == argument ? replacement : any)
                .toArray());
    copy.copyTagsFrom(scan);
    return copy;
  }
}
