package dev.bellows.optimizer.share;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** A plan that gives the rows and columns of several, with a view for each. */
record Merged(LogicalPlan plan, List<View> views) {
  /** Whether all views have all rows. */
  boolean isUniform() {
    return views.stream().allMatch(view -> view.conditions().isEmpty());
  }

  /** Without the rows that no view has. */
  Merged narrowed() {
    if (views.stream().anyMatch(view -> view.conditions().isEmpty())) {
      return this;
    }
    return new Merged(
        new Filter(
            Logic.any(views.stream().map(view -> Logic.all(view.conditions())).distinct().toList()),
            plan),
        views);
  }

  /** With what the views compute as columns of the plan. It must be uniform, or they could fail. */
  Merged computed() {
    NewColumns added = new NewColumns();
    List<View> plain =
        views.stream()
            .map(view -> view.map(value -> value instanceof Attribute ? value : added.of(value)))
            .toList();
    return added.all().isEmpty()
        ? this
        : new Merged(new Project(Scala.seq(added.after(plan.output())), plan), plain);
  }
}
