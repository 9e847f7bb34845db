package dev.bellows.offload;

import dev.bellows.interop.Scala;
import dev.bellows.settings.UnknownSettings;
import dev.bellows.write.TableWrites;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.runtime.BoxedUnit;

/** Adds the planning rules to each session. Spark makes it by its name. */
public final class OffloadExtensions implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    OptimizerRules.addTo(extensions);
    extensions.injectPlannerStrategy(session -> new TableWrites());
    extensions.injectPlannerStrategy(session -> new Fuser(session));
    extensions.injectPlannerStrategy(session -> new ScanPlanning(session));
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> postColumnarTransitions() {
                // Spark asks for each plan, and so after any SET.
                UnknownSettings.warnOf(
                    Scala.map(session.sessionState().conf().getAllConfs()).keySet());
                return new FragmentCutter();
              }
            });
    return BoxedUnit.UNIT;
  }
}
