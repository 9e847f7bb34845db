package dev.bellows.write;

import dev.bellows.settings.Settings;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.DeltaOptions;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.actions.FileAction;
import org.apache.spark.sql.delta.constraints.Constraint;
import org.apache.spark.sql.execution.QueryExecution;
import scala.Option;
import scala.Tuple4;
import scala.collection.immutable.Seq;
import scala.collection.immutable.Set;

/** Delta's transaction, which reads, checks for conflicts and commits. Only its write differs. */
final class DeltaTransaction extends OptimisticTransaction {
  /** Why Delta's writer is at work. {@code OPTIMIZE} writes on several threads. */
  private final ThreadLocal<Optional<String>> obstacle = ThreadLocal.withInitial(Optional::empty);

  /** In place of one that has done nothing yet. */
  DeltaTransaction(OptimisticTransaction fresh) {
    super(fresh.deltaLog(), fresh.catalogTable(), fresh.snapshot());
  }

  @Override
  public Seq<FileAction> writeFiles(
      Dataset<?> rows, Option<DeltaOptions> options, boolean compacts, Seq<Constraint> checks) {
    if (!Settings.isEnabled(rows.sparkSession().sessionState().conf())) {
      return super.writeFiles(rows, options, compacts, checks);
    }
    DeltaWrite write = new DeltaWrite(this, rows, options, compacts);
    obstacle.set(write.obstacle());
    try {
      return obstacle.get().isEmpty()
          ? write.run(checks)
          : super.writeFiles(rows, options, compacts, checks);
    } finally {
      obstacle.remove();
    }
  }

  @Override
  public Tuple4<QueryExecution, Seq<Attribute>, Seq<Constraint>, Set<String>> normalizeData(
      DeltaLog log, Option<DeltaOptions> options, Dataset<Row> rows) {
    var normalized = super.normalizeData(log, options, rows);
    obstacle
        .get()
        .ifPresent(why -> TableWrites.recordObstacle(normalized._1().executedPlan(), why));
    return normalized;
  }
}
