package dev.bellows.interop;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import scala.Option;

/** What differs between versions of Spark in a reference to a CTE. */
public final class CteReaderShim {
  private CteReaderShim() {}

  public static LogicalPlan reader(CTERelationDef cte, List<Attribute> columns, Statistics size) {
    return new SizedReference(
        cte.id(),
        true,
        Scala.seq(columns),
        false,
        Option.apply(size),
        false,
        Option.empty(),
        false);
  }
}
