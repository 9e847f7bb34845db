package dev.bellows.conformance.sqltests;

import dev.bellows.benchmarks.answer.Precision;
import dev.bellows.conformance.Difference;
import dev.bellows.conformance.Execution;
import dev.bellows.conformance.Outcome;
import dev.bellows.conformance.Plans;
import dev.bellows.conformance.Sessions;
import dev.bellows.conformance.sqltests.Result.Kind;
import dev.bellows.offload.PlanReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** Runs one file in a session of its own. */
final class ScriptRunner {
  private static final Pattern REACHES_OUTSIDE =
      Pattern.compile(
          String.join(
              "|",
              "\\.`(/|\\w+:/)",
              "(\\blocation|'path')\\s*=?\\s*'(/|\\w+:/)",
              "\\A(?!execute).*\\b(transform|map|reduce)\\b.*\\busing\\s+['\"]"),
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final Pattern SQL_SCRIPT = Pattern.compile("(?i)begin\\b");

  private static final boolean KEEPS_INLINE_VALUES = Boolean.getBoolean("inline");

  private record Check(Kind kind, Optional<Difference> difference, Optional<PlanReport> report) {
    Check(Kind kind) {
      this(kind, Optional.empty(), Optional.empty());
    }
  }

  private final Script script;
  private final SparkSession session;
  private final ParquetCopies copies;

  ScriptRunner(Script script, Fixtures fixtures) {
    this.script = script;
    session = Sessions.fresh(script.settings());
    copies = new ParquetCopies(session);
    Sessions.EAGER.forEach(session.conf()::set);
    fixtures.addTo(session, script);
  }

  List<Result> run() {
    return IntStream.range(0, script.statements().size()).mapToObj(this::run).toList();
  }

  private Result run(int index) {
    String sql = script.statements().get(index);
    Map<String, String> settings = new HashMap<>(script.combination(index));
    settings.put("spark.bellows.fuse", Math.floorMod(sql.hashCode(), 2) == 0 ? "auto" : "never");
    Check check =
        REACHES_OUTSIDE.matcher(sql).find()
            ? new Check(Kind.LEFT_OUT)
            : Sessions.with(session, settings, () -> check(sql));
    Optional<Difference> difference =
        check
            .difference()
            .map(
                d ->
                    new Difference(d.spark(), d.bellows(), "with " + settings + ", " + d.detail()));
    return new Result(script.name(), index + 1, sql, check.kind(), difference, check.report());
  }

  private Check check(String sql) {
    Dataset<Row> statement;
    try {
      statement = session.sql(sql);
    } catch (Exception | AssertionError | StackOverflowError e) {
      Outcome plain =
          Sessions.onPlainSpark(session, () -> Outcome.of(() -> session.sql(sql).collectAsList()));
      return new Check(
          Kind.REJECTED, Difference.inErrors(plain, Outcome.Failure.of(e)), Optional.empty());
    }
    if (statement.logicalPlan() instanceof CommandResult || SQL_SCRIPT.matcher(sql).lookingAt()) {
      return new Check(Kind.COMMAND);
    }
    // Both sides must read the same clock.
    LogicalPlan written = ComputeCurrentTime.apply(statement.logicalPlan());
    return compare(KEEPS_INLINE_VALUES ? written : stored(written));
  }

  /** Spark accepts a few queries only where it knows that a table has one row. */
  private LogicalPlan stored(LogicalPlan written) {
    LogicalPlan stored = copies.rewrite(written);
    try {
      return Dataset.ofRows(session, stored).logicalPlan();
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      return written;
    }
  }

  private Check compare(LogicalPlan plan) {
    Dataset<Row> query = Dataset.ofRows(session, plan);
    if (Execution.plan(query).filter(ScriptRunner::isSparksOwn).isPresent()
        && !readsParquet(query)) {
      return new Check(Kind.ON_SPARK);
    }
    Execution bellows = Execution.of(query);
    Dataset<Row> oracle = Dataset.ofRows(session, plan);
    Outcome spark = Sessions.onPlainSpark(session, () -> Outcome.of(oracle::collectAsList));
    Precision precision =
        plan.containsPattern(TreePattern.AGGREGATE_EXPRESSION())
            ? Precision.LAST_DIGITS_MAY_DIFFER
            : Precision.EXACT;
    return new Check(
        Kind.COMPARED,
        Difference.between(spark, bellows.outcome(), oracle, precision),
        spark instanceof Outcome.Success && readsParquet(oracle)
            ? Optional.of(bellows.report())
            : Optional.empty());
  }

  private static boolean isSparksOwn(SparkPlan plan) {
    return PlanReport.allNodes(plan).stream()
        .noneMatch(node -> node.nodeName().startsWith("Bellows"));
  }

  private static boolean readsParquet(Dataset<Row> query) {
    return Plans.leaves(query.queryExecution().optimizedPlan()).stream()
        .anyMatch(ParquetCopies::isParquet);
  }
}
