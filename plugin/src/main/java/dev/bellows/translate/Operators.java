package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.SharedWork;
import dev.bellows.scan.TableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import scala.collection.immutable.Seq;

/** Translates a tree of Spark's operators into one Substrait relation, as if over one partition. */
public final class Operators {
  /** The most operators on a path through one fragment. Each makes up to three relations. */
  public static final int MAX_HEIGHT = 60;

  /** The operators that translate, where their expressions and types do. */
  static final Set<Class<?>> KINDS =
      Set.of(
          FileSourceScanExec.class,
          BatchScanExec.class,
          FilterExec.class,
          ProjectExec.class,
          SortExec.class,
          LocalLimitExec.class,
          GlobalLimitExec.class,
          CollectLimitExec.class,
          TakeOrderedAndProjectExec.class,
          HashAggregateExec.class,
          SortAggregateExec.class,
          ObjectHashAggregateExec.class,
          BroadcastHashJoinExec.class,
          ShuffledHashJoinExec.class,
          SortMergeJoinExec.class,
          BroadcastNestedLoopJoinExec.class,
          CartesianProductExec.class,
          UnionExec.class,
          ExpandExec.class,
          GenerateExec.class,
          WindowExec.class,
          WindowGroupLimitExec.class);

  /** Which order the result must have. */
  public enum Order {
    /** All that Spark's plan promises, which includes the order of a sort-merge join. */
    SPARKS,
    /** Only what a sort operator gave it. */
    SORTED
  }

  private final Predicate<SparkPlan> isInput;
  private final Scopes scopes;
  private final List<SparkPlan> leaves = new ArrayList<>();

  private Operators(Predicate<SparkPlan> isInput, Subqueries subqueries) {
    this.isInput = isInput;
    scopes = new Scopes(subqueries);
  }

  /** Nodes for which {@code isInput} holds are read and not translated. */
  public static Translation translate(
      SparkPlan root, Order order, Predicate<SparkPlan> isInput, Subqueries subqueries) {
    Operators operators = new Operators(isInput, subqueries);
    Relation relation = order == Order.SPARKS ? operators.ordered(root) : operators.translate(root);
    return new Translation(
        operators.scopes.packed(relation), List.copyOf(operators.leaves), operators.scopes.calls());
  }

  /** What keeps this one operator from the engine, whatever its children are. */
  public static Optional<String> obstacle(SparkPlan operator) {
    try {
      // Order that a parent needs is made of the same expressions, so it adds no obstacle.
      translate(operator, Order.SORTED, node -> node != operator, Subqueries.UNKNOWN);
      return Optional.empty();
    } catch (UnsupportedPlanException e) {
      return Optional.of("the engine does not support " + e.getMessage());
    } catch (RuntimeException e) {
      // A fault of ours must not fail a query that Spark can run.
      return Optional.of("Bellows failed to translate it (" + e + ")");
    }
  }

  /** What Spark's code would compute within a tree whose operators have no obstacle. */
  public static List<SparkCall> calls(SparkPlan root, Predicate<SparkPlan> isInput) {
    try {
      return translate(root, Order.SORTED, isInput, Subqueries.UNKNOWN).calls();
    } catch (UnsupportedPlanException e) {
      // Operators that translate one by one may be too much together, and are then replayed.
      return List.of();
    }
  }

  /** The order in which the translation of this tree gives its rows. */
  public static Seq<SortOrder> ordering(SparkPlan root, Order order) {
    return Scala.seq(
        order == Order.SPARKS || isSorted(root) ? Scala.list(root.outputOrdering()) : List.of());
  }

  private static boolean isSorted(SparkPlan plan) {
    if (plan instanceof SortExec || plan instanceof TakeOrderedAndProjectExec) {
      return true;
    }
    boolean keepsOrder = plan instanceof FilterExec || plan instanceof ProjectExec || isLimit(plan);
    return keepsOrder && isSorted(child(plan));
  }

  public static boolean isLimit(SparkPlan plan) {
    return plan instanceof LocalLimitExec
        || plan instanceof GlobalLimitExec
        || plan instanceof CollectLimitExec;
  }

  private Relation translate(SparkPlan plan) {
    if (isInput.test(plan)) {
      return Relation.read(numberOf(plan), Types.of(plan));
    }
    if (plan instanceof BatchScanExec && !TableScan.isScan(plan)) {
      throw new UnsupportedPlanException("this source");
    }
    if (!KINDS.contains(plan.getClass())) {
      throw new UnsupportedPlanException("this operator");
    }
    if (SharedWork.isMark(plan)) {
      return translate(child(plan)).shared();
    }
    Optional<TableRead> table = TableRead.of(plan, isInput);
    if (table.isPresent()) {
      return table.get().translate(numberOf(table.get().scan()), scopes);
    } else if (plan instanceof FilterExec filter) {
      Relation input = translate(filter.child());
      return input.filter(scopes.over(filter.child(), input).translate(filter.condition()));
    } else if (plan instanceof ProjectExec project) {
      return project(
          project.child(), translate(project.child()), Scala.list(project.projectList()));
    } else if (plan instanceof SortExec sort) {
      return sort(sort.child(), Scala.list(sort.sortOrder()));
    } else if (plan instanceof LocalLimitExec limit) {
      return limit(ordered(limit.child()), limit.limit(), 0);
    } else if (plan instanceof GlobalLimitExec limit) {
      return limit(ordered(limit.child()), limit.limit(), limit.offset());
    } else if (plan instanceof CollectLimitExec limit) {
      return limit(ordered(limit.child()), limit.limit(), limit.offset());
    } else if (plan instanceof TakeOrderedAndProjectExec top) {
      Relation rows =
          limit(sort(top.child(), Scala.list(top.sortOrder())), top.limit(), top.offset());
      return project(top.child(), rows, Scala.list(top.projectList()));
    } else if (plan instanceof BaseAggregateExec aggregate) {
      return aggregate(aggregate);
    } else if (plan instanceof BaseJoinExec join) {
      List<SparkPlan> sides = Trees.children(plan);
      return Joins.translate(join, unordered(sides.get(0)), unordered(sides.get(1)), scopes);
    } else if (plan instanceof UnionExec) {
      return Relation.union(
          Trees.children(plan).stream().map(this::translate).map(scopes::packed).toList());
    } else if (plan instanceof ExpandExec expand) {
      return Expansions.translate(expand, translate(expand.child()), scopes);
    } else if (plan instanceof GenerateExec generate) {
      return Generators.translate(generate, translate(generate.child()), scopes);
    } else if (plan instanceof WindowExec window) {
      return Windows.translate(window, unordered(window.child()), scopes);
    }
    return Windows.best((WindowGroupLimitExec) plan, unordered(child(plan)), scopes);
  }

  private int numberOf(SparkPlan leaf) {
    int number = 0;
    while (number < leaves.size() && !isSameScan(leaves.get(number), leaf)) {
      number++;
    }
    if (number == leaves.size()) {
      leaves.add(leaf);
    }
    return number;
  }

  /** Equal scans get one number, so that the engine sees which work above them is repeated. */
  private static boolean isSameScan(SparkPlan one, SparkPlan other) {
    return TableScan.isScan(one)
        && TableScan.isScan(other)
        && TableScan.of(one).isSameAs(TableScan.of(other));
  }

  private Relation aggregate(BaseAggregateExec last) {
    BaseAggregateExec first = last;
    SparkPlan below = withoutSorts(last.child());
    if (!isInput.test(below)
        && below instanceof BaseAggregateExec partial
        && Aggregates.continues(last, partial)) {
      first = partial;
    }
    // Users sort before they take the first row of each group. Only Spark's own sort by the keys is
    // dropped.
    SparkPlan input = first.child();
    if (first instanceof SortAggregateExec bySort
        && input instanceof SortExec sort
        && !isInput.test(sort)
        && isByKeys(sort, bySort)) {
      input = sort.child();
    }
    return Aggregates.translate(
        first, last, Aggregates.followsOrder(first) ? translate(input) : unordered(input), scopes);
  }

  private static boolean isByKeys(SortExec sort, SortAggregateExec aggregate) {
    return !sort.global() && sort.sortOrder().equals(aggregate.requiredChildOrdering().head());
  }

  /** Spark drops a sort whose input is in order already, and the engine's may not be. */
  private Relation ordered(SparkPlan plan) {
    return isInput.test(plan) || isSorted(plan) || plan.outputOrdering().isEmpty()
        ? translate(plan)
        : sort(plan, Scala.list(plan.outputOrdering()));
  }

  private Relation unordered(SparkPlan plan) {
    return translate(withoutSorts(plan));
  }

  /**
   * A group limit beneath a window or another limit only saves Spark work, and would make the
   * engine rank twice.
   */
  private SparkPlan withoutSorts(SparkPlan plan) {
    boolean needless = plan instanceof SortExec || plan instanceof WindowGroupLimitExec;
    return needless && !isInput.test(plan) ? withoutSorts(child(plan)) : plan;
  }

  private Relation sort(SparkPlan plan, List<SortOrder> order) {
    Relation input = translate(plan);
    return input.sort(scopes.over(plan, input).order(order));
  }

  private Relation project(SparkPlan plan, Relation input, List<?> columns) {
    return input.project(scopes.over(plan, input).carryAll(columns));
  }

  // Spark's limit counts the rows that the offset skips, and is negative if there is none.
  private static Relation limit(Relation input, int limit, int offset) {
    return input.fetch(
        offset, limit < 0 ? OptionalLong.empty() : OptionalLong.of(Math.max(0, limit - offset)));
  }

  private static SparkPlan child(SparkPlan plan) {
    return plan.children().head();
  }
}
