package dev.bellows.change;

import dev.bellows.interop.Columns;
import dev.bellows.interop.DeltaClasses;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.Notes;
import dev.bellows.plan.UserCode;
import dev.bellows.settings.Capacity;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.settings.Switch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;

/**
 * Broadcasts a small source of Delta's {@code MERGE}, so that the target is not shuffled. Spark
 * cannot broadcast for a join that keeps the source's rows. So that becomes the target's join with
 * the broadcast, and the rows of the source that no key of the target matches.
 */
public final class MergeBroadcast extends Rule<LogicalPlan> {
  private static final long MOST_BYTES = 256L << 20;

  /** Of a task's memory and of the driver's heap. A replay builds Spark's hash table. */
  private static final int MEMORY_SHARE = 8;

  /** Each task hashes the source, which may cost as much as shuffling so many times its files. */
  private static final int SOURCE_GROWTH = 2;

  private static final Option<HintInfo> BROADCAST =
      Option.apply(new HintInfo(Option.apply(BROADCAST$.MODULE$)));

  private final SparkContext context;

  public MergeBroadcast(SparkSession session) {
    context = session.sparkContext();
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!OptimizerSettings.isOn(Switch.MERGE_BROADCAST, conf())
        || conf().autoBroadcastJoinThreshold() < 0
        || plan.deterministic()) {
      return plan;
    }
    return Trees.rewritePlan(plan, node -> node instanceof Join join ? rewrite(join) : node);
  }

  private LogicalPlan rewrite(Join join) {
    JoinType type = join.joinType();
    boolean keepsSource = type instanceof FullOuter$ || type instanceof LeftOuter$;
    boolean applies =
        Trees.any(join.left(), node -> node.expressions().exists(Counters::areIn))
            && join.hint().isEmpty()
            && (keepsSource || type instanceof Inner$ || type instanceof RightOuter$)
            && ExtractEquiJoinKeys.unapply(join).isDefined()
            && isRepeatable(withoutCounters(join.left()))
            && (!keepsSource
                || (isRepeatable(join.right()) && join.expressions().forall(this::isRepeatable)))
            && isSmall(join.left(), join.right());
    if (!applies) {
      return join;
    }
    JoinType ofTarget =
        type instanceof FullOuter$ || type instanceof RightOuter$
            ? RightOuter$.MODULE$
            : Inner$.MODULE$;
    LogicalPlan matches =
        Notes.addThroughout(
            new Join(
                join.left(),
                join.right(),
                ofTarget,
                join.condition(),
                new JoinHint(BROADCAST, Option.empty())),
            Switch.MERGE_BROADCAST.title(),
            "the source is broadcast, and the target is not shuffled");
    return keepsSource
        ? new Union(Scala.seq(List.of(matches, unmatchedSource(join))), false, false)
        : matches;
  }

  private static LogicalPlan unmatchedSource(Join join) {
    LogicalPlan source = withoutCounters(join.left());
    LogicalPlan matchedKeys =
        new Join(
            keys(join.right().clone(), join),
            keys(source.clone(), join),
            LeftSemi$.MODULE$,
            join.condition(),
            new JoinHint(Option.empty(), BROADCAST));
    List<NamedExpression> columns = new ArrayList<>(Scala.list(source.output()));
    for (Attribute column : Scala.list(join.right().output())) {
      columns.add(Columns.named(new Literal(null, column.dataType())));
    }
    return new Project(
        Scala.seq(columns),
        new Join(
            source.clone(), matchedKeys, LeftAnti$.MODULE$, join.condition(), JoinHint.NONE()));
  }

  private static LogicalPlan keys(LogicalPlan side, Join join) {
    return new Project(
        Scala.seq(
            Scala.stream(side.output())
                .filter(column -> join.references().contains(column))
                .<NamedExpression>map(column -> column)
                .toList()),
        side);
  }

  private static LogicalPlan withoutCounters(LogicalPlan source) {
    return source.transformAllExpressions(Scala.rule(Counters::without));
  }

  /** Whether each copy of it gives the same rows. */
  private boolean isRepeatable(LogicalPlan side) {
    return Trees.nodes(side).stream()
        .allMatch(
            node ->
                node.expressions().forall(this::isRepeatable)
                    && (node instanceof Project
                        || node instanceof Filter
                        || (node instanceof LogicalRDD copy && MergeSourceSize.isCopy(copy.rdd()))
                        || (node instanceof LogicalRelation table && isDeltas(table))));
  }

  private boolean isRepeatable(Expression value) {
    return value.deterministic()
        && !UserCode.isIn(value)
        && !Trees.any(value, PlanExpression.class::isInstance);
  }

  /** Within a transaction, each scan of a table reads one version. */
  private static boolean isDeltas(LogicalRelation table) {
    return table.relation() instanceof HadoopFsRelation files
        && Stream.of("files.TahoeBatchFileIndex", "stats.PreparedDeltaFileIndex")
            .anyMatch(index -> DeltaClasses.is(files.location().getClass(), index));
  }

  private boolean isSmall(LogicalPlan source, LogicalPlan target) {
    double targetBytes =
        Scala.stream(target.collectLeaves())
            .mapToDouble(leaf -> leaf.stats().sizeInBytes().toDouble())
            .sum();
    double tasks =
        Math.max(context.defaultParallelism(), targetBytes / conf().filesMaxPartitionBytes());
    double threshold = (double) conf().autoBroadcastJoinThreshold();
    if (!(source.collectLeaves().head() instanceof LogicalRDD copy)) {
      return source.stats().sizeInBytes().toDouble() <= Math.min(threshold, targetBytes / tasks);
    }
    long heap = context.isLocal() ? Long.MAX_VALUE : (long) context.executorMemory() << 20;
    long memory =
        Math.min(heap, Runtime.getRuntime().maxMemory()) / Capacity.of(context.conf()).cores();
    long resultLimit = context.conf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
    long fits =
        Math.min(
            resultLimit > 0 ? resultLimit / 2 : MOST_BYTES,
            Math.min(MOST_BYTES, memory / MEMORY_SHARE));
    return MergeSourceSize.isAtMost(
        copy.rdd(), (long) Math.min((double) fits, SOURCE_GROWTH * targetBytes / tasks));
  }
}
