package dev.bellows.interop;

import java.util.List;
import java.util.function.Supplier;
import javax.servlet.http.HttpServletRequest;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.ui.SparkUITab;
import org.apache.spark.ui.UIUtils;
import org.apache.spark.ui.WebUIPage;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.xml.Node;

/**
 * What differs between versions of Spark. Its own calls changed more than once, and are as Spark
 * 3.5 spells them.
 */
public final class Shim extends Break43 {
  private Shim() {}

  public static CTERelationDef cte(LogicalPlan body, long id) {
    return new CTERelationDef(body, id, Option.empty(), false);
  }

  public static LogicalPlan reader(CTERelationDef cte, List<Attribute> columns, Statistics size) {
    return new SizedReference(cte.id(), true, Scala.seq(columns), false, Option.apply(size));
  }

  public static LogicalPlan withCtesInlined(LogicalPlan plan) {
    return new InlineCTE(true).apply(plan);
  }

  public static SparkPlan noRows() {
    return new LocalTableScanExec(Scala.seq(List.of()), Scala.seq(List.of()));
  }

  static FileSourceScanExec scan(
      FileSourceScanExec scan,
      HadoopFsRelation relation,
      List<Expression> partitionFilters,
      List<Expression> dataFilters) {
    return scan.copy(
        relation,
        scan.output(),
        scan.requiredSchema(),
        Scala.seq(partitionFilters),
        scan.optionalBucketSet(),
        scan.optionalNumCoalescedBuckets(),
        Scala.seq(dataFilters),
        scan.tableIdentifier(),
        scan.disableBucketedScan());
  }

  public static WebUIPage page(String title, Supplier<Node> content, SparkUITab tab) {
    return new WebUIPage("") {
      @Override
      public Seq<Node> render(HttpServletRequest request) {
        return Scala.seq(
            Scala.list(
                UIUtils.headerSparkPage(
                    request,
                    title,
                    () -> Scala.seq(List.of(content.get())),
                    tab,
                    Option.empty(),
                    false,
                    false)));
      }
    };
  }
}
