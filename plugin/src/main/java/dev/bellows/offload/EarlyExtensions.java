package dev.bellows.offload;

import dev.bellows.interop.Scala;
import dev.bellows.scan.TableFormats;
import dev.bellows.settings.Settings;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/** Adds what must come before a table format's own extension. Spark makes it by its name. */
public final class EarlyExtensions implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPlannerStrategy(
        session ->
            new SparkStrategy() {
              @Override
              public Seq<SparkPlan> apply(LogicalPlan plan) {
                return Scala.seq(
                    Settings.isEnabled(SQLConf.get())
                        ? TableFormats.plan(plan).stream().toList()
                        : List.of());
              }
            });
    return BoxedUnit.UNIT;
  }
}
