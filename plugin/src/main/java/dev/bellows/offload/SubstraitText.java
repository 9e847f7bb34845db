package dev.bellows.offload;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.execution.BellowsFragmentExec;
import dev.bellows.execution.BellowsFusedExec;
import dev.bellows.execution.Fragments;
import dev.bellows.execution.FusedJob;
import dev.bellows.interop.Scala;
import dev.bellows.translate.Subqueries;
import dev.bellows.translate.Translation;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;

/** The Substrait plans of a query, in Protobuf's text format. */
public final class SubstraitText {
  private SubstraitText() {}

  /** One for each fragment, and for each branch of a union that Spark's tasks read apart. */
  public static List<String> of(SparkPlan executedPlan) {
    List<String> plans = new ArrayList<>();
    for (SparkPlan node : PlanReport.allNodes(executedPlan)) {
      try {
        translations(node).forEach(translation -> plans.add(text(translation)));
      } catch (UnsupportedPlanException e) {
        plans.add("# This fragment is replayed: the engine does not support " + e.getMessage());
      }
    }
    return plans;
  }

  private static List<Translation> translations(SparkPlan node) {
    if (node instanceof BellowsFragmentExec fragment) {
      return Fragments.translations(fragment, soFar(Scala.list(fragment.subqueryList())));
    }
    return node instanceof BellowsFusedExec fused
        ? List.of(
            FusedJob.translate(fused, fused.operators(), soFar(Scala.list(fused.subqueryList()))))
        : List.of();
  }

  private static Subqueries soFar(List<Expression> subqueries) {
    try {
      return Subqueries.finished(subqueries);
    } catch (IllegalArgumentException notYetRun) {
      return Subqueries.UNKNOWN;
    }
  }

  private static String text(Translation translation) {
    StringBuilder text = new StringBuilder();
    for (int number = 0; number < translation.leaves().size(); number++) {
      text.append(comment("Table " + number, translation.leaves().get(number).simpleString(10)));
    }
    for (int number = 0; number < translation.calls().size(); number++) {
      text.append(comment("Callback " + number, translation.calls().get(number).expression()));
    }
    return text.append(translation.relation().toPlan()).toString().stripTrailing();
  }

  private static String comment(String subject, Object description) {
    return "# " + subject + ": " + description.toString().replaceAll("\\R", " ") + "\n";
  }
}
