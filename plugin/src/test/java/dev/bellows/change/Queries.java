package dev.bellows.change;

import static dev.bellows.LocalSpark.spark;

import dev.bellows.exchange.NativeExec;
import dev.bellows.offload.PlanReport;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.util.QueryExecutionListener;

/** The queries that a command ran, with those of its table's format. */
final class Queries implements QueryExecutionListener {
  record Query(String name, SparkPlan plan) {
    PlanReport report() {
      return PlanReport.of(plan);
    }

    @Override
    public String toString() {
      return name + ": " + report();
    }

    boolean ranNatively() {
      return has(NativeExec.class);
    }

    boolean has(Class<?> operator) {
      return PlanReport.allNodes(plan).stream().anyMatch(operator::isInstance);
    }
  }

  private final List<Query> all = new CopyOnWriteArrayList<>();

  private Queries() {}

  static List<Query> of(Runnable command) {
    Queries queries = new Queries();
    awaitListeners();
    spark().listenerManager().register(queries);
    try {
      command.run();
      awaitListeners();
      return queries.all;
    } finally {
      spark().listenerManager().unregister(queries);
    }
  }

  @Override
  public void onSuccess(String name, QueryExecution execution, long nanoseconds) {
    all.add(new Query(name, execution.executedPlan()));
  }

  @Override
  public void onFailure(String name, QueryExecution execution, Exception error) {}

  static void awaitListeners() {
    try {
      spark().sparkContext().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new AssertionError(e);
    }
  }
}
