package dev.bellows.interop;

import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/** What differs between versions of Spark in defining and inlining a CTE. */
public final class CteShim {
  private CteShim() {}

  public static CTERelationDef cte(LogicalPlan body, long id) {
    return new CTERelationDef(body, id, Option.empty(), false, Option.empty());
  }

  public static LogicalPlan withCtesInlined(LogicalPlan plan) {
    return new InlineCTE(true, false).apply(plan);
  }
}
