package dev.bellows.write;

import com.google.common.base.Suppliers;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.V1WritesUtils;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * A write's query, with what Delta would put on top of its executed plan: nulls for empty partition
 * values, and the shuffle of an optimized write. They are added after the optimizer, which would
 * drop a user's sort beneath the shuffle.
 */
final class DeltaQuery extends QueryExecution {
  private final Supplier<LogicalPlan> arranged;

  /**
   * @param partitions some of the query's columns
   * @param binBytes what one task takes, if the write is optimized
   */
  DeltaQuery(QueryExecution query, List<Attribute> partitions, OptionalLong binBytes) {
    super(
        query.sparkSession(),
        query.commandExecuted(),
        query.tracker(),
        query.mode(),
        query.shuffleCleanupMode(),
        query.refreshPhaseEnabled());
    List<ExprId> ids = Scala.stream(query.analyzed().output()).map(Attribute::exprId).toList();
    List<Integer> places = partitions.stream().map(column -> ids.indexOf(column.exprId())).toList();
    arranged =
        Suppliers.memoize(() -> arrange(super.optimizedPlan(), partitions, places, binBytes));
  }

  /** Else all rows of a table's partition would go to one task. */
  static boolean canBalance(SQLConf conf) {
    return conf.adaptiveExecutionEnabled()
        && (Boolean)
            conf.getConf(SQLConf.ADAPTIVE_OPTIMIZE_SKEWS_IN_REBALANCE_PARTITIONS_ENABLED());
  }

  @Override
  public LogicalPlan optimizedPlan() {
    return arranged.get();
  }

  private static LogicalPlan arrange(
      LogicalPlan query, List<Attribute> partitions, List<Integer> places, OptionalLong bin) {
    var withNulls = V1WritesUtils.convertEmptyToNull(query.output(), Scala.seq(partitions));
    LogicalPlan plan = withNulls.isEmpty() ? query : new Project(withNulls, query);
    List<Attribute> keys = places.stream().map(Scala.list(plan.output())::get).toList();
    if (bin.isPresent()) {
      // Like Delta, AQE cuts the rows of one key into bins of whole shuffle blocks.
      List<? extends Expression> spread = keys.isEmpty() ? List.of(Literal.TrueLiteral()) : keys;
      plan =
          new RebalancePartitions(
              Scala.<Expression>seq(spread), plan, Option.empty(), Option.apply(bin.getAsLong()));
    }
    TableWrites.mark(plan);
    return plan;
  }
}
